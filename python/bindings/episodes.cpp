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
/// The lane of a trial that was cut short. It idles on until the rest of its group has ended.
constexpr std::size_t kAbandoned = SIZE_MAX;

std::size_t useful_threads(std::size_t asked, std::size_t lanes, std::size_t agents) {
  const std::size_t usual =
      std::clamp<std::size_t>(lanes * agents / kAgentsPerThread, 1, available_cores());
  return std::min(asked != 0 ? asked : usual, (lanes + kGroupLanes - 1) / kGroupLanes);
}

/// Runs of episodes that can share a Simulation.
std::vector<std::span<const Episode>> split_into_groups(std::span<const Episode> episodes) {
  std::vector<std::span<const Episode>> groups;
  while (!episodes.empty()) {
    std::size_t size = 1;
    while (size < std::min(kGroupLanes, episodes.size()) &&
           episodes[size].seed == episodes.front().seed) {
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

}  // namespace

struct Episodes::Group {
  Group(std::shared_ptr<const Scenario> own_scenario, std::span<const Episode> episodes,
        const LocalPolicies& policies)
      : scenario(std::move(own_scenario)),
        lanes(column_of(episodes, &Episode::lane)),
        simulation(*scenario, column_of(episodes, &Episode::trial),
                   {.trial = [this](const TrialResult& result) { results.push_back(result); }}),
        team(policies, simulation) {}

  std::shared_ptr<const Scenario> scenario;
  std::vector<std::size_t> lanes;
  std::size_t running = lanes.size();  ///< Lanes that have neither ended nor been abandoned.
  std::vector<std::uint32_t> stepped;  ///< The lanes that were live before the last step.
  std::vector<TrialResult> results;    ///< Of those that it ended, in their order.
  Simulation simulation;
  LocalTeam team;
};

Episodes::Episodes(const CallerScenario& source, const Format& format, std::size_t lanes,
                   std::size_t threads)
    : source_(source),
      scenario_(source.scenario()),
      format_(format),
      first_(source.first_slot()),
      agents_(scenario_.agents - first_),
      choices_(format.discrete ? format.spaces->choices(format.observation_size) : 0),
      has_faults_(!scenario_.faults.kills.empty() || !scenario_.faults.crashes.empty()),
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
  const std::vector<std::span<const Episode>> parts = split_into_groups(episodes);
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

void Episodes::hand_in(const TeamMoves& moves, Group& group) const {
  Simulation& simulation = group.simulation;
  for (std::size_t agent = 0; agent < agents_; ++agent) {
    simulation.inputs().replies[first_ + agent].reset(0);
    if (!simulation.talking()) {
      hand_in_actions(moves.actions, group, agent);
    }
    if (moves.messages != nullptr) {
      hand_in_messages(moves, group, agent);
    }
    simulation.check(first_ + agent);
  }
}

void Episodes::hand_in_actions(const float* actions, Group& group, std::size_t agent) const {
  const std::size_t width = scenario_.rules.action_size;
  const std::span<const std::uint32_t> live = group.simulation.live_lanes();
  std::vector<float>& own = group.simulation.inputs().replies[first_ + agent].actions;
  own.resize(live.size() * width);
  for (std::size_t row = 0; row < live.size(); ++row) {
    const std::size_t lane = group.lanes[live[row]];
    if (lane == kAbandoned) {
      continue;
    }
    const std::size_t place = lane * agents_ + agent;
    if (format_.discrete) {
      format_.decode(group.simulation.team()[first_ + agent].observations[row], actions[place],
                     {&own[row * width], width});
    } else {
      copy_few(actions + place * width, width, &own[row * width]);
    }
  }
}

void Episodes::hand_in_messages(const TeamMoves& moves, Group& group, std::size_t agent) const {
  const std::span<const std::uint32_t> live = group.simulation.live_lanes();
  Replies& replies = group.simulation.inputs().replies[first_ + agent];
  for (std::uint32_t row = 0; row < live.size(); ++row) {
    const std::size_t lane = group.lanes[live[row]];
    const std::size_t place = lane * agents_ + agent;
    if (lane == kAbandoned || !moves.sends[place]) {
      replies.messages.close_row();
      continue;
    }
    const std::string_view bytes(
        reinterpret_cast<const char*>(moves.messages + place * format_.message_size),
        format_.message_size * sizeof(float));
    if (moves.addressees != nullptr && moves.addressees[place] >= 0) {
      const auto to = static_cast<std::uint32_t>(moves.addressees[place]);
      replies.addressed.push_back({row, to, std::string(bytes)});
      replies.messages.close_row();
    } else {
      replies.messages.push_row(bytes);
    }
  }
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
  group.simulation.observe();
  while (format_.message_size == 0 && group.simulation.talking()) {
    group.team.play_round();
    group.simulation.exchange();
  }
}

void Episodes::show_running(Group& group, std::span<const std::size_t> rows,
                            const TeamView& view) const {
  const std::span<const Percepts> team = group.simulation.team().subspan(first_, agents_);
  const std::span<const std::uint32_t> live = group.simulation.live_lanes();
  // A tick's reward is shown once, in its first round.
  const bool rewarded = format_.message_size == 0 || team.front().round == 0;
  for (std::size_t row = 0; row < live.size(); ++row) {
    const std::size_t target = rows[live[row]];
    if (target == kAbandoned) {
      continue;
    }
    for (std::size_t agent = 0; agent < agents_; ++agent) {
      Percept percept = team[agent][row];
      percept.reward = rewarded ? percept.reward : 0;
      if (has_faults_ && group.simulation.absence(live[row], first_ + agent) != Absence::kNone) {
        percept.inbox = {};
      }
      view.percepts.write(target * agents_ + agent, percept);
    }
    show_facts(group, live[row], target, view);
  }
}

/// A Simulation shows nothing of a trial that has ended, but a learner needs the last reward.
void Episodes::show_ended(const TeamView& view) const {
  std::vector<Percepts> team(running_lanes_ < places_.size() ? scenario_.agents : 0);
  for (std::size_t lane = 0, row = 0; !team.empty() && lane < places_.size(); ++lane) {
    const Place& place = places_[lane];
    if (place.running) {
      continue;
    }
    if (!place.group) {
      throw std::runtime_error("no episode has started: call reset() for all lanes");
    }
    place.group->simulation.world(place.index).observe(team);
    for (std::size_t agent = 0; agent < agents_; ++agent) {
      view.percepts.write(lane * agents_ + agent, team[first_ + agent][row]);
    }
    show_facts(*place.group, place.index, lane, view);
    ++row;
  }
}

/// It reads the observations that the view already has.
void Episodes::show_facts(Group& group, std::size_t index, std::size_t row,
                          const TeamView& view) const {
  Simulation& simulation = group.simulation;
  const auto is_absent = [&](std::size_t slot) {
    return simulation.absence(index, slot) != Absence::kNone;
  };
  const std::size_t start = row * agents_;
  for (std::size_t agent = 0; has_faults_ && agent < agents_; ++agent) {
    view.absent[start + agent] = is_absent(first_ + agent);
  }
  const bool has_masks = format_.discrete && format_.spaces->mask;
  for (std::size_t place = start; has_masks && place < start + agents_; ++place) {
    format_.spaces->mask(view.percepts.observation(place),
                         {view.masks + place * choices_, choices_});
  }
  if (view.hears == nullptr || !std::ranges::binary_search(simulation.live_lanes(), index)) {
    return;
  }
  const Rows<FateRun> links = simulation.links(index);
  for (std::size_t sender = 0; sender < links.size(); ++sender) {
    for (const FateRun& run : links[sender]) {
      const std::size_t end = std::min<std::size_t>(run.first + run.count, scenario_.agents);
      for (std::size_t slot = std::max<std::size_t>(run.first, first_); slot < end; ++slot) {
        view.hears[(start + slot - first_) * links.size() + sender] =
            run.fate == Fate::kDelivered && !is_absent(sender) && !is_absent(slot);
      }
    }
  }
}

}  // namespace muster::python
