#include "results/storage/conditions.h"

#include <fmt/format.h>

#include <array>

#include "results/storage/csv.h"

namespace muster {
namespace {

/// "kill coordinator at tick 5, back at tick 15".
std::string describe_fault(const Value& fault) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 7> kPhrases{
      {{"kill", "kill {}"},
       {"cut", "cut the radio between {}"},
       {"crash", "crash {}"},
       {"rate", " with chance {} a tick"},
       {"down", " for {} ticks"},
       {"at", " at tick {}"},
       {"back", ", back at tick {}"}}};
  std::string text;
  for (const auto& [key, phrase] : kPhrases) {
    if (const Value* value = fault.find(key)) {
      const bool names_agent = text.empty() && value->is_number();
      text += fmt::format(fmt::runtime(phrase), (names_agent ? "agent " : "") + plain_text(*value));
    }
  }
  return text;
}

}  // namespace

Conditions conditions_of(const Scenario& scenario) {
  const Settings& settings = scenario.settings;
  Conditions about{.policy = settings.text("policy"),
                   .agents = scenario.agents,
                   .seed = settings.integer("seed"),
                   .setting = scenario.rules.setting,
                   .radio = scenario.radio.name,
                   .problem = from_value<Named<std::string>>(scenario.problem),
                   .bound = scenario.is_bound()};
  for (const Value& fault : settings.has("faults") ? settings.at("faults").list() : Value::List()) {
    about.planned_faults.push_back(describe_fault(fault));
  }
  for (const Squad& squad : scenario.squads) {
    if (squad.takes_orders) {
      about.fallback = squad.policy.name;
    }
  }
  return about;
}

}  // namespace muster
