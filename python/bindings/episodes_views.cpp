// How the simulations' percepts reach the caller.

#include <algorithm>

#include "model/array_world.h"
#include "python/bindings/episode_group.h"

namespace muster::python {

void Episodes::show_running(Group& group, std::span<const std::size_t> rows,
                            const TeamView& view) const {
  const std::span<const std::uint32_t> live = group.simulation.live_lanes();
  const bool has_facts = has_faults_ || format_.discrete || view.hears != nullptr;
  for (std::size_t row = 0; row < live.size(); ++row) {
    const std::size_t target = rows[live[row]];
    if (target == kAbandoned) {
      continue;
    }
    if (direct_) {
      show_world(group, live[row], target, view);
    } else {
      show_percepts(group, row, target, view);
    }
    // A tick's reward is shown once, in its first round.
    if (format_.message_size > 0 && group.simulation.round() > 0) {
      std::ranges::fill(view.percepts.rewards(target * agents_, agents_), 0.0F);
    }
    if (has_facts) {
      show_facts(group, live[row], target, view);
    }
  }
}

void Episodes::show_percepts(Group& group, std::size_t row, std::size_t target,
                             const TeamView& view) const {
  const std::span<const Percepts> team = group.simulation.team().subspan(first_, agents_);
  const std::size_t index = group.simulation.live_lanes()[row];
  for (std::size_t agent = 0; agent < agents_; ++agent) {
    Percept percept = team[agent][row];
    if (has_faults_ && group.simulation.absence(index, first_ + agent) != Absence::kNone) {
      percept.inbox = {};
    }
    view.percepts.write(target * agents_ + agent, percept);
  }
}

void Episodes::show_world(Group& group, std::size_t index, std::size_t target,
                          const TeamView& view) const {
  Simulation& simulation = group.simulation;
  const std::size_t start = target * agents_;
  simulation.array_world(index)->observe_into(view.percepts.observations(start, agents_),
                                              view.percepts.rewards(start, agents_));
  if (format_.message_size == 0) {
    return;
  }
  std::vector<std::uint32_t> sizes(agents_);
  const PerceptArrays::Inboxes inboxes(view.percepts, start, sizes, simulation.tick(),
                                       simulation.round());
  for (std::size_t agent = 0; has_faults_ && agent < agents_; ++agent) {
    if (simulation.absence(index, agent) != Absence::kNone) {
      sizes[agent] = UINT32_MAX;  // Nothing more fits.
    }
  }
  simulation.read_mail(index, std::bind_front(&PerceptArrays::Inboxes::add, &inboxes));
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
    format_.spaces->mask(view.percepts.observations(place, 1),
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
