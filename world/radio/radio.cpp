#include "world/radio/radio.h"

#include <algorithm>
#include <utility>

namespace muster {

Point Radio::WithCoordinator::position(std::size_t slot) const {
  return slot == agents ? coordinator : world->position(slot);
}

bool Radio::WithCoordinator::in_sight(std::size_t from, std::size_t to) const {
  return from == agents || to == agents ? walls(position(from), position(to)) == 0
                                        : world->in_sight(from, to);
}

std::int64_t Radio::WithCoordinator::group(std::size_t slot) const {
  return slot == agents ? kNoGroup : world->group(slot);
}

Radio::Radio(const Scenario& scenario)
    : scenario_(scenario),
      loss_(scenario.settings, scenario.radio_slots()),
      fading_(scenario.radio.build_fading ? scenario.radio.build_fading(scenario.settings)
                                          : nullptr),
      index_(scenario.radio.reach, scenario.settings.number("radio.range"), scenario.radio_slots()),
      unblocked_(scenario.radio_slots()) {
  team_.agents = scenario.agents;
  team_.coordinator = scenario.coordinator_position;
}

void Radio::tune(const Space& space, RandomKey trial_key, std::uint32_t tick, LossMemory* memory) {
  team_.world = &space;
  trial_key_ = trial_key;
  tick_ = tick;
  loss_.tune(trial_key, tick, memory);
  placed_ = false;
  cuts_.clear();
  for (const FaultPlan::Cut& cut : scenario_.faults.cuts) {
    if (cut.outage.covers(tick)) {
      cuts_.push_back(&cut);
    }
  }
}

ReachIndex& Radio::index() {
  if (!std::exchange(placed_, true)) {
    index_.place(space());
  }
  return index_;
}

Slots Radio::within_reach(std::uint32_t sender, std::uint32_t to) {
  return to == kEveryone ? index().around(sender) : index().around(sender, to);
}

Fate Radio::obstacle(const Link& link) const {
  if (scenario_.clearance && !scenario_.clearance(space(), link.sender, link.receiver)) {
    return Fate::kSight;
  }
  for (const FaultPlan::Cut* cut : cuts_) {
    if (cut->group_of[link.sender] != cut->group_of[link.receiver]) {
      return Fate::kCut;
    }
  }
  if (fading_) {
    Random random(derive_key(trial_key_, purpose("radio link"), link.number()), purpose("fading"),
                  tick_);
    if (!fading_(space(), link.sender, link.receiver, random)) {
      return Fate::kLoss;
    }
  }
  return Fate::kDelivered;
}

Slots Radio::keep_clear(Hub hub, Slots others, FateCounts& dropped) {
  if (has_obstacles()) {
    std::size_t count = 0;
    for (const std::uint32_t other : others) {
      const Fate fate = obstacle(hub.link(other));
      unblocked_[count] = other;
      count += fate == Fate::kDelivered ? 1 : 0;
      dropped[static_cast<std::size_t>(fate)] += fate == Fate::kDelivered ? 0 : 1;
    }
    others = {unblocked_.data(), count};
  }
  const Slots up = loss_.keep_up(hub, others);
  dropped[static_cast<std::size_t>(Fate::kLoss)] += others.size() - up.size();
  return up;
}

Slots Radio::receivers(std::uint32_t sender, std::uint32_t to, FateCounts& dropped) {
  const std::size_t audience = to == kEveryone ? scenario_.radio_slots() - 1 : 1;
  const Slots others = within_reach(sender, to);
  dropped[static_cast<std::size_t>(Fate::kRange)] += audience - others.size();
  return keep_clear({sender}, others, dropped);
}

std::span<const Link> Radio::judge(std::uint32_t sender, std::uint32_t to) {
  const Slots others = within_reach(sender, to);
  links_.resize(others.size());
  std::ranges::transform(others, links_.begin(),
                         [&](std::uint32_t receiver) { return Link{sender, receiver}; });
  Slots up = loss_.keep_up({sender}, others);
  for (Link& link : links_) {
    const bool is_up = !up.empty() && up.front() == link.receiver;
    up = up.subspan(is_up ? 1 : 0);
    link.fate = has_obstacles() ? obstacle(link) : Fate::kDelivered;
    if (link.fate == Fate::kDelivered && !is_up) {
      link.fate = Fate::kLoss;
    }
  }
  return links_;
}

Rows<FateRun> Radio::all_links() {
  const auto slots = static_cast<std::uint32_t>(scenario_.radio_slots());
  Rows<FateRun> rows;
  FateRuns runs;
  for (std::uint32_t sender = 0; sender < slots; ++sender) {
    if (perfect()) {
      runs = {{0, sender}, {sender + 1, slots - sender - 1}};
      std::erase_if(runs, [](const FateRun& run) { return run.count == 0; });
    } else {
      runs.clear();
      for (const Link& link : judge(sender)) {
        append(runs, link.receiver, link.fate);
      }
    }
    rows.push_row(runs);
  }
  return rows;
}

std::vector<float> Radio::positions() const {
  std::vector<float> numbers;
  for (std::size_t slot = 0; slot < scenario_.radio_slots(); ++slot) {
    const auto [x, y] = space().position(slot);
    numbers.insert(numbers.end(), {static_cast<float>(x), static_cast<float>(y)});
  }
  return numbers;
}

bool Radio::perfect() const {
  return scenario_.radio.reach == Reach::kEveryone && !has_obstacles() && !loss_.possible();
}

const Rows<std::uint32_t>& Radio::audible() {
  placed_ = false;  // The world asks in the middle of its step, when the agents have moved.
  audible_.clear();
  FateCounts unused{};
  for (std::uint32_t listener = 0; listener < scenario_.agents; ++listener) {
    Slots speakers = index().around(listener);
    if (!speakers.empty() && scenario_.is_coordinator(speakers.back())) {
      speakers = speakers.first(speakers.size() - 1);
    }
    audible_.push_row(keep_clear({.slot = listener, .sends = false}, speakers, unused));
  }
  return audible_;
}

}  // namespace muster
