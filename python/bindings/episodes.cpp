#include "python/bindings/episodes.h"

#include <algorithm>
#include <numeric>

#include "base/machine.h"
#include "model/array_world.h"
#include "python/bindings/episode_group.h"

namespace muster::python {
namespace {

/// Waking a thread costs about as much as stepping a quarter of these.
constexpr std::size_t kAgentsPerThread = 2048;

/// Few enough to stay in the cache from the step to the observation.
std::size_t group_lanes(std::size_t agents) {
  return std::clamp<std::size_t>(256 / agents, 16, 64);
}

std::size_t useful_threads(std::size_t asked, std::size_t lanes, std::size_t agents) {
  const std::size_t usual =
      std::clamp<std::size_t>(lanes * agents / kAgentsPerThread, 1, available_cores());
  return std::min(asked != 0 ? asked : usual, (lanes - 1) / group_lanes(agents) + 1);
}

/// Runs of episodes that can share a Simulation.
std::vector<std::span<const Episode>> split_into_groups(std::span<const Episode> episodes,
                                                        std::size_t most) {
  std::vector<std::span<const Episode>> groups;
  while (!episodes.empty()) {
    std::size_t size = 1;
    while (size < std::min(most, episodes.size()) && episodes[size].seed == episodes.front().seed) {
      ++size;
    }
    groups.push_back(episodes.first(size));
    episodes = episodes.subspan(size);
  }
  return groups;
}

template <class Member>
std::vector<Member> column_of(std::span<const Episode> episodes, Member Episode::* member) {
  std::vector<Member> column(episodes.size());
  std::ranges::transform(episodes, column.begin(), member);
  return column;
}

bool has_array_worlds(const Scenario& scenario, std::size_t observation_size) {
  if (scenario.rules.external) {
    return false;
  }
  const std::unique_ptr<World> world = scenario.rules.make_world(0);
  const auto* arrays = dynamic_cast<const ArrayWorld*>(world.get());
  return arrays != nullptr && arrays->observation_size() == observation_size;
}

}  // namespace

Episodes::Group::Group(std::shared_ptr<const Scenario> own_scenario,
                       std::span<const Episode> episodes, const LocalPolicies& policies)
    : scenario(std::move(own_scenario)),
      lanes(column_of(episodes, &Episode::lane)),
      simulation(*scenario, column_of(episodes, &Episode::trial),
                 {.trial = [this](const TrialResult& result) { results.push_back(result); }}),
      team(policies, simulation) {}

Episodes::Episodes(const CallerScenario& source, const Format& format, std::size_t lanes,
                   std::size_t threads)
    : source_(source),
      scenario_(source.scenario()),
      format_(format),
      first_(source.first_slot()),
      agents_(scenario_.agents - first_),
      choices_(format.discrete ? format.spaces->choices(format.observation_size) : 0),
      has_faults_(!scenario_.faults.kills.empty() || !scenario_.faults.crashes.empty()),
      direct_(agents_ == scenario_.slots() && !format.discrete &&
              has_array_worlds(scenario_, format.observation_size)),
      policies_(scenario_,
                [&](std::size_t slot) { return slot < first_ || scenario_.is_coordinator(slot); }),
      pool_(useful_threads(threads, lanes, scenario_.agents), ThreadPool::Order::kSameThread),
      places_(choose_lanes({.scenario = scenario_, .trials = {0, lanes}, .lanes = lanes}, 1, 1)) {}

std::shared_ptr<const Scenario> Episodes::scenario_with(std::int64_t seed) {
  std::shared_ptr<const Scenario> scenario = seeded_[seed].lock();
  if (!scenario) {
    std::erase_if(seeded_, [](const auto& entry) { return entry.second.expired(); });
    seeded_[seed] = scenario = std::make_shared<const Scenario>(source_.with_seed(seed));
  }
  return scenario;
}

void Episodes::leave(std::size_t lane) {
  Place& place = places_.at(lane);
  if (place.running) {
    place.running = false;
    place.group->lanes[place.index] = kAbandoned;
    --place.group->running;
    --running_lanes_;
  }
}

void Episodes::drop_idle_groups() {
  std::erase_if(running_, [](const auto& group) { return group->running == 0; });
}

void Episodes::start(std::span<const Episode> episodes, const TeamView& view) {
  const std::vector<std::span<const Episode>> parts =
      split_into_groups(episodes, group_lanes(scenario_.agents));
  std::vector<std::shared_ptr<const Scenario>> scenarios;
  scenarios.reserve(parts.size());
  for (const std::span<const Episode> part : parts) {
    scenarios.push_back(scenario_with(part.front().seed));
  }
  std::vector<std::shared_ptr<Group>> groups(parts.size());
  pool_.run(groups.size(), [&](std::size_t number) {
    groups[number] = std::make_shared<Group>(scenarios[number], parts[number], policies_);
    Simulation& simulation = groups[number]->simulation;
    std::ranges::fill(std::span(simulation.inputs().talks).subspan(first_, agents_),
                      format_.message_size > 0 ? 1 : 0);
    begin_tick(*groups[number]);
    std::vector<std::size_t> rows(parts[number].size());
    std::iota(rows.begin(), rows.end(), parts[number].data() - episodes.data());
    show_running(*groups[number], rows, view);
  });
  for (const std::shared_ptr<Group>& group : groups) {
    for (std::size_t index = 0; index < group->lanes.size(); ++index) {
      leave(group->lanes[index]);
      places_[group->lanes[index]] = {group, index, true};
      ++running_lanes_;
    }
    running_.push_back(group);
  }
  drop_idle_groups();
}

std::vector<Ending> Episodes::step(const TeamMoves& moves, const TeamView& view) {
  pool_.run(running_.size(), [&](std::size_t number) { hand_in(moves, *running_[number]); });
  try {
    pool_.run(running_.size(), [&](std::size_t number) {
      advance(*running_[number]);
      show_running(*running_[number], running_[number]->lanes, view);
    });
  } catch (...) {
    for (std::size_t lane = 0; lane < places_.size(); ++lane) {
      leave(lane);
    }
    drop_idle_groups();
    throw;
  }
  std::vector<Ending> endings;
  for (const auto& group : running_) {
    auto result = group->results.begin();
    for (auto index = group->stepped.begin(); result != group->results.end(); ++index) {
      if (std::ranges::binary_search(group->simulation.live_lanes(), *index)) {
        continue;
      }
      if (const std::size_t lane = group->lanes[*index]; lane != kAbandoned) {
        endings.push_back({lane, std::move(*result)});
        leave(lane);
      }
      ++result;
    }
  }
  std::ranges::sort(endings, {}, &Ending::lane);
  drop_idle_groups();
  show_ended(view);
  return endings;
}

void Episodes::show(const TeamView& view) {
  for (const auto& group : running_) {
    show_running(*group, group->lanes, view);
  }
  show_ended(view);
}

const World* Episodes::world(std::size_t lane) const {
  const Place& place = places_.at(lane);
  return place.group ? &place.group->simulation.world(place.index) : nullptr;
}

void Episodes::advance(Group& group) const {
  Simulation& simulation = group.simulation;
  group.results.clear();
  group.team.play_round();
  if (simulation.talking()) {
    simulation.exchange();
    return;
  }
  group.stepped.assign(simulation.live_lanes().begin(), simulation.live_lanes().end());
  simulation.step();
  if (!simulation.done()) {
    begin_tick(group);
  }
}

/// Goes on to the first round in which the caller has something to do.
void Episodes::begin_tick(Group& group) const {
  if (direct_) {
    group.simulation.begin_without_percepts();
    return;
  }
  group.simulation.observe();
  while (format_.message_size == 0 && group.simulation.talking()) {
    group.team.play_round();
    group.simulation.exchange();
  }
}

}  // namespace muster::python
