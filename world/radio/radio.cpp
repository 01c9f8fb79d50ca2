#include "world/radio/radio.h"

#include <algorithm>

namespace muster {

Radio::Radio(const Scenario& scenario)
    : scenario_(scenario),
      loss_(scenario.settings),
      delay_(static_cast<std::uint32_t>(scenario.settings.count("radio.delay"))),
      max_bytes_(scenario.settings.count("radio.max_bytes")),
      index_(scenario.radio.reach, scenario.settings.number("radio.range"), scenario.agents) {}

void Radio::tune(const Space& space, RandomKey trial_key, std::uint32_t tick) {
  space_ = &space;
  loss_.tune(trial_key, tick);
  placed_ = false;
  cuts_.clear();
  for (const FaultPlan::Cut& cut : scenario_.faults.cuts) {
    if (cut.outage.covers(tick)) {
      cuts_.push_back(&cut);
    }
  }
}

std::span<const std::uint32_t> Radio::within_reach(std::uint32_t agent) {
  if (!std::exchange(placed_, true)) {
    index_.place(*space_);
  }
  return index_.around(agent);
}

inline Fate Radio::fate_before_loss(std::uint32_t sender, std::uint32_t receiver) const {
  if (scenario_.clearance && !scenario_.clearance(*space_, sender, receiver)) {
    return Fate::kSight;
  }
  for (const FaultPlan::Cut* cut : cuts_) {
    if (cut->group_of[sender] != cut->group_of[receiver]) {
      return Fate::kCut;
    }
  }
  return Fate::kDelivered;
}

void Radio::judge(std::uint32_t sender, std::vector<Delivery>& verdicts) {
  const std::size_t earlier = verdicts.size();
  const std::span<const std::uint32_t> receivers = within_reach(sender);
  verdicts.resize(earlier + receivers.size());
  const std::span<Delivery> own = std::span(verdicts).subspan(earlier);
  const bool clear = !scenario_.clearance && cuts_.empty();
  std::ranges::transform(receivers, own.begin(), [&](std::uint32_t receiver) {
    return Delivery{sender, receiver,
                    clear ? Fate::kDelivered : fate_before_loss(sender, receiver)};
  });
  loss_.apply(own);
}

bool Radio::unhindered() const {
  return !scenario_.clearance && !loss_.possible() && cuts_.empty();
}

bool Radio::perfect() const { return scenario_.radio.reach == Reach::kEveryone && unhindered(); }

const Rows<std::uint32_t>& Radio::audible() {
  placed_ = false;  // The world asks in the middle of its step, when the agents have moved.
  audible_.clear();
  for (std::uint32_t listener = 0; listener < scenario_.agents; ++listener) {
    const std::span<const std::uint32_t> speakers = within_reach(listener);
    if (unhindered()) {
      audible_.push_row(speakers);
      continue;
    }
    verdicts_.resize(speakers.size());
    std::ranges::transform(speakers, verdicts_.begin(), [&](std::uint32_t speaker) {
      return Delivery{speaker, listener, fate_before_loss(speaker, listener)};
    });
    loss_.apply(verdicts_);
    // Without a branch, which losses would make unpredictable.
    std::size_t heard = audible_.items.size();
    audible_.items.resize(heard + verdicts_.size());
    for (const Delivery& verdict : verdicts_) {
      audible_.items[heard] = verdict.sender;
      heard += verdict.fate == Fate::kDelivered ? 1 : 0;
    }
    audible_.items.resize(heard);
    audible_.close_row();
  }
  return audible_;
}

}  // namespace muster
