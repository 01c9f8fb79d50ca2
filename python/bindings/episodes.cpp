#include "python/bindings/episodes.h"

#include <algorithm>
#include <numeric>

#include "base/machine.h"
#include "world/simulation.h"

namespace muster::python {
namespace {

/// Few enough to stay in the cache from the step to the observation.
constexpr std::size_t kGroupLanes = 16;
/// Waking a thread costs about as much as stepping a quarter of these.
constexpr std::size_t kAgentsPerThread = 2048;

std::size_t groups_for(std::size_t lanes) { return (lanes + kGroupLanes - 1) / kGroupLanes; }

std::size_t useful_threads(std::size_t asked, std::size_t lanes, std::size_t agents) {
  const std::size_t usual =
      std::clamp<std::size_t>(lanes * agents / kAgentsPerThread, 1, available_cores());
  return std::min(asked != 0 ? asked : usual, groups_for(lanes));
}

}  // namespace

struct Episodes::Group {
  Group(const Scenario& scenario, std::span<const std::size_t> own_lanes,
        std::span<const std::uint64_t> trials)
      : lanes(own_lanes.begin(), own_lanes.end()),
        simulation(scenario, {trials.begin(), trials.end()},
                   {.trial = [this](const TrialResult& result) { note(result); }}) {}

  void note(const TrialResult& result) {
    const std::vector<std::uint64_t>& trials = simulation.trials();
    ended.push_back(std::ranges::find(trials, result.trial) - trials.begin());
    endings.push_back({lanes[ended.back()], result});
  }

  std::vector<std::size_t> lanes;
  std::vector<Ending> endings;     ///< Of the last step.
  std::vector<std::size_t> ended;  ///< Each ending's index in the group.
  Simulation simulation;
};

Episodes::Episodes(Scenario scenario, std::size_t lanes, std::size_t threads)
    : scenario_(std::move(scenario)),
      crew_(useful_threads(threads, lanes, scenario_.agents)),
      places_(choose_lanes({.scenario = scenario_, .trials = {0, lanes}, .lanes = lanes}, 1, 1)) {}

void Episodes::start(std::span<const std::size_t> lanes, std::span<const std::uint64_t> trials,
                     const PerceptArrays& percepts) {
  if (lanes.size() == places_.size()) {
    running_.clear();
  }
  std::vector<std::shared_ptr<Group>> groups(groups_for(lanes.size()));
  crew_.run(groups.size(), [&](std::size_t number) {
    const std::size_t first = number * kGroupLanes;
    const std::size_t count = std::min(kGroupLanes, lanes.size() - first);
    groups[number] = std::make_shared<Group>(scenario_, lanes.subspan(first, count),
                                             trials.subspan(first, count));
    std::vector<std::size_t> rows(count);
    std::iota(rows.begin(), rows.end(), first);
    observe(*groups[number], rows, percepts);
  });
  for (std::size_t row = 0; row < lanes.size(); ++row) {
    places_.at(lanes[row]) = {groups[row / kGroupLanes], row % kGroupLanes};
  }
  std::ranges::move(groups, std::back_inserter(running_));
}

std::vector<Ending> Episodes::step(const TeamMoves& moves, const PerceptArrays& percepts) {
  crew_.run(running_.size(), [&](auto index) { hand_in(moves, *running_[index]); });
  crew_.run(running_.size(), [&](auto index) {
    Group& group = *running_[index];
    group.endings.clear();
    group.ended.clear();
    group.simulation.step();
    observe(group, group.lanes, percepts);
    observe_endings(group, percepts);
  });
  std::vector<Ending> endings;
  for (const auto& group : running_) {
    std::ranges::move(group->endings, std::back_inserter(endings));
  }
  std::ranges::sort(endings, {}, &Ending::lane);
  std::erase_if(running_, [](const auto& group) { return group->simulation.done(); });
  return endings;
}

std::vector<float> Episodes::state(std::size_t lane) const {
  const Place& place = places_.at(lane);
  std::vector<float> state;
  if (place.group) {
    place.group->simulation.world(place.index).describe(state);
  }
  return state;
}

void Episodes::hand_in(const TeamMoves& moves, Group& group) const {
  const std::size_t width = scenario_.rules.action_size;
  const std::span<const std::uint32_t> live = group.simulation.live_lanes();
  for (std::size_t agent = 0; agent < scenario_.agents; ++agent) {
    Replies& replies = group.simulation.inputs().replies[agent];
    replies.actions.resize(live.size() * width);
    replies.messages.clear();
    for (std::size_t row = 0; row < live.size(); ++row) {
      const std::size_t place = group.lanes[live[row]] * scenario_.agents + agent;
      for (std::size_t part = 0; part < width; ++part) {
        replies.actions[row * width + part] = moves.actions[place * width + part];
      }
      if (moves.messages != nullptr) {
        replies.messages.push_row(
            {reinterpret_cast<const char*>(moves.messages + place * moves.message_size),
             moves.sends[place] ? moves.message_size * sizeof(float) : 0});
      }
    }
    group.simulation.check(agent);
  }
}

void Episodes::observe(Group& group, std::span<const std::size_t> rows,
                       const PerceptArrays& percepts) const {
  const std::span<const Percepts> team = group.simulation.observe();
  const std::span<const std::uint32_t> live = group.simulation.live_lanes();
  for (std::size_t row = 0; row < live.size(); ++row) {
    for (std::size_t agent = 0; agent < team.size(); ++agent) {
      percepts.write(rows[live[row]] * team.size() + agent, team[agent][row]);
    }
  }
}

/// A Simulation shows nothing of a trial that has ended, but a learner needs the last reward.
void Episodes::observe_endings(Group& group, const PerceptArrays& percepts) const {
  std::vector<Percepts> team(group.endings.empty() ? 0 : scenario_.agents);
  for (std::size_t row = 0; row < group.endings.size(); ++row) {
    const std::size_t lane = group.endings[row].lane;
    group.simulation.world(group.ended[row]).observe(team);
    for (std::size_t agent = 0; agent < team.size(); ++agent) {
      percepts.write(lane * team.size() + agent, team[agent][row]);
    }
  }
}

}  // namespace muster::python
