#include "python/bindings/episodes.h"

#include <algorithm>
#include <numeric>

#include "model/machine.h"
#include "world/simulation.h"

namespace muster::python {
namespace {

/// Few enough to stay in the cache from the step to the observation.
constexpr std::size_t kGroupLanes = 16;
/// Starting a thread costs about as much as stepping a quarter of these.
constexpr std::size_t kAgentsPerThread = 2048;

}  // namespace

struct Episodes::Group {
  Group(const Scenario& scenario, std::span<const std::size_t> own_lanes,
        std::span<const std::uint64_t> trials)
      : lanes(own_lanes.begin(), own_lanes.end()),
        simulation(scenario, {trials.begin(), trials.end()},
                   {.trial = [this](const TrialResult& result) { note(result); }}) {}

  void note(const TrialResult& result) {
    const std::vector<std::uint64_t>& trials = simulation.trials();
    endings.push_back({lanes[std::ranges::find(trials, result.trial) - trials.begin()], result});
  }

  std::vector<std::size_t> lanes;
  std::vector<Ending> endings;  ///< Of the last step.
  Simulation simulation;
};

Episodes::Episodes(Scenario scenario, std::size_t lanes, std::size_t threads)
    : scenario_(std::move(scenario)),
      threads_(threads != 0 ? threads
                            : std::clamp<std::size_t>(lanes * scenario_.agents / kAgentsPerThread,
                                                      1, available_cores())),
      places_(choose_lanes({.scenario = scenario_, .trials = {0, lanes}, .lanes = lanes}, 1, 1)) {}

void Episodes::start(std::span<const std::size_t> lanes, std::span<const std::uint64_t> trials,
                     const PerceptArrays& percepts) {
  if (lanes.size() == places_.size()) {
    running_.clear();
  }
  for (std::size_t first = 0; first < lanes.size(); first += kGroupLanes) {
    const std::size_t count = std::min(kGroupLanes, lanes.size() - first);
    running_.push_back(std::make_shared<Group>(scenario_, lanes.subspan(first, count),
                                               trials.subspan(first, count)));
    std::vector<std::size_t> rows(count);
    std::iota(rows.begin(), rows.end(), first);
    observe(*running_.back(), rows, percepts);
    for (std::size_t index = 0; index < count; ++index) {
      places_.at(lanes[first + index]) = {running_.back(), index};
    }
  }
}

std::vector<Ending> Episodes::step(const TeamMoves& moves, const PerceptArrays& percepts) {
  parallel_for(running_.size(), threads_, [&](auto index) { hand_in(moves, *running_[index]); });
  parallel_for(running_.size(), threads_, [&](auto index) {
    Group& group = *running_[index];
    group.endings.clear();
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
  for (std::size_t agent = 0; agent < team.size(); ++agent) {
    for (std::size_t row = 0; row < live.size(); ++row) {
      percepts.write(rows[live[row]] * team.size() + agent, team[agent][row]);
    }
  }
}

/// A Simulation shows nothing of a trial that has ended, but a learner needs the last reward.
void Episodes::observe_endings(Group& group, const PerceptArrays& percepts) const {
  std::vector<Percepts> team(group.endings.empty() ? 0 : scenario_.agents);
  for (std::size_t row = 0; row < group.endings.size(); ++row) {
    const std::size_t lane = group.endings[row].lane;
    group.simulation.world(places_[lane].index).observe(team);
    for (std::size_t agent = 0; agent < team.size(); ++agent) {
      percepts.write(lane * team.size() + agent, team[agent][row]);
    }
  }
}

}  // namespace muster::python
