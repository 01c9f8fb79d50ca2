#include "world/crashes.h"

#include <fmt/format.h>

namespace muster {

Crashes::Crashes(const Scenario& scenario, RandomKey trial_key)
    : plan_(&scenario.faults),
      key_(trial_key),
      back_(scenario.faults.crashes.empty() ? 0 : scenario.slots()) {}

void Crashes::draw(std::uint32_t tick) {
  tick_ = tick;
  for (std::uint32_t slot = 0; slot < back_.size(); ++slot) {
    Random random(key_, purpose("crash"), tick, slot);
    for (const FaultPlan::Crash& crash : plan_->crashes) {
      if (!is_down(slot) && crash.first <= slot && slot < crash.end && crash.window.covers(tick) &&
          random.chance(crash.rate) && !plan_->dead(slot, tick)) {
        back_[slot] = std::uint64_t{tick} + crash.down;
      }
    }
  }
}

bool needs_resets(const Scenario& scenario, std::size_t slot) {
  return scenario.faults.may_crash(slot) ||
         (!scenario.is_coordinator(slot) && scenario.squad_of(slot).takes_orders &&
          scenario.faults.may_crash(scenario.agents));
}

void refuse_without_resets(const Scenario& scenario, std::size_t slot) {
  const std::vector<std::string> command = scenario.command_of(slot);
  scenario.settings.reject(
      "faults",
      command.empty()
          ? fmt::format("a crash needs a policy that can reset one lane, and {} of {} cannot",
                        scenario.policy_of(slot).name, scenario.slot_name(slot))
          : fmt::format("a crash needs a worker that can reset one lane, and {} ({}) does not "
                        "answer its welcome with `resets`",
                        scenario.slot_name(slot), command.back()));
}

}  // namespace muster
