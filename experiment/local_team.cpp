#include "experiment/local_team.h"

#include "model/lane_error.h"
#include "world/crashes.h"

namespace muster {

LocalPolicies::LocalPolicies(const Scenario& scenario,
                             const std::function<bool(std::size_t slot)>& plays)
    : scenario_(scenario) {
  const bool has_rounds = scenario.settings.count("radio.rounds") > 1;
  for (std::size_t slot = 0; slot < scenario.slots(); ++slot) {
    if (plays && !plays(slot)) {
      continue;
    }
    const PolicySpec& policy = scenario.policy_of(slot);
    PolicyFactory& factory = factories_[policy.name];
    if (!factory) {
      factory = policy.build(scenario.shared);
    }
    const bool crashes = needs_resets(scenario, slot);
    const Abilities abilities =
        has_rounds || crashes ? abilities_of(factory, slot, scenario.memory_of(slot)) : Abilities();
    if (crashes && !abilities.resets) {
      refuse_without_resets(scenario, slot);
    }
    players_.push_back({slot, &factory, abilities.talks});
  }
}

LocalTeam::LocalTeam(const LocalPolicies& policies, Simulation& simulation)
    : policies_(policies), simulation_(simulation) {
  const Scenario& scenario = policies.scenario();
  for (const auto& [slot, factory, talks] : policies.players()) {
    actors_.emplace_back(*factory, slot, simulation.mind_keys(slot), scenario.memory_of(slot),
                         scenario.reply_size(slot));
    simulation.inputs().talks[slot] = talks ? 1 : 0;
  }
}

void LocalTeam::give_orders() {
  const Scenario& scenario = policies_.scenario();
  if (scenario.central && !actors_.empty() &&
      scenario.is_coordinator(policies_.players().back().slot)) {
    play(actors_.size() - 1, simulation_.survey());
  }
}

void LocalTeam::play_round() {
  const std::span<const Percepts> team = simulation_.team();
  const bool talking = simulation_.talking();
  for (std::size_t player = 0; player < actors_.size(); ++player) {
    const std::size_t slot = policies_.players()[player].slot;
    if (slot < team.size() && (!talking || simulation_.asks(slot))) {
      play(player, team[slot]);
    }
  }
}

void LocalTeam::play_tick() {
  give_orders();
  simulation_.observe();
  while (simulation_.talking()) {
    play_round();
    simulation_.exchange();
  }
  play_round();
  simulation_.step();
}

void LocalTeam::play(std::size_t player, const Percepts& percepts) {
  const std::size_t slot = policies_.players()[player].slot;
  Inputs& inputs = simulation_.inputs();
  if (inputs.absences[slot] != Absence::kNone) {
    actors_[player].forget();
    return;
  }
  try {
    if (simulation_.talking()) {
      actors_[player].talk(percepts, inputs.replies[slot]);
    } else {
      actors_[player].act(percepts, inputs.replies[slot]);
    }
  } catch (const LaneError& error) {
    simulation_.blame(slot, error.what(), error.lane());
  } catch (const std::exception& error) {
    simulation_.blame(slot, error.what());
  }
  simulation_.check(slot);
}

SavedPolicy LocalTeam::save_first_lane() {
  const Scenario& scenario = policies_.scenario();
  std::map<std::size_t, std::string> minds;
  for (std::size_t player = 0; player < actors_.size(); ++player) {
    const std::size_t slot = policies_.players()[player].slot;
    if (scenario.runs_main_policy(slot) && !scenario.faults.dead(slot, simulation_.tick() - 1) &&
        !simulation_.crashed(0, slot)) {
      minds[slot] = actors_[player].save(0);
    }
  }
  return scenario.saved_policy(std::move(minds));
}

}  // namespace muster
