#include "world/radio/radio.h"

namespace muster {
namespace {

/// A link keeps its state, lost or not, until it is drawn again. Runs of losses then last
/// 1 / (chance * (1 - loss)) ticks on average.
double redraw_chance(const Settings& settings) {
  const double burst = settings.number("radio.burst");
  const double loss = settings.number("radio.loss");
  return burst == 0 || loss == 1 ? 1 : 1 / (burst * (1 - loss));
}

}  // namespace

Radio::Radio(const Scenario& scenario)
    : scenario_(scenario),
      loss_(scenario.settings.number("radio.loss")),
      redraw_chance_(redraw_chance(scenario.settings)),
      delay_(static_cast<std::uint32_t>(scenario.settings.count("radio.delay"))),
      max_bytes_(scenario.settings.count("radio.max_bytes")),
      index_(scenario.radio.reach, scenario.settings.number("radio.range"), scenario.agents) {}

void Radio::tune(const Space& space, RandomKey trial_key, std::uint32_t tick) {
  space_ = &space;
  trial_key_ = trial_key;
  tick_ = tick;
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

bool Radio::lost(std::uint32_t sender, std::uint32_t receiver) const {
  // Looking back for the link's last draw needs no memory for each pair of agents.
  const RandomKey link =
      derive_key(trial_key_, purpose("radio link"), std::uint64_t{sender} << 32 | receiver);
  for (std::uint32_t tick = tick_;; --tick) {
    Random random(link, purpose("loss"), tick);
    if (random.chance(redraw_chance_) || tick == 0) {
      return random.chance(loss_);
    }
  }
}

Fate Radio::fate(std::uint32_t sender, std::uint32_t receiver) const {
  if (scenario_.clearance && !scenario_.clearance(*space_, sender, receiver)) {
    return Fate::kSight;
  }
  for (const FaultPlan::Cut* cut : cuts_) {
    if (cut->group_of[sender] != cut->group_of[receiver]) {
      return Fate::kCut;
    }
  }
  return loss_ > 0 && lost(sender, receiver) ? Fate::kLoss : Fate::kDelivered;
}

void Radio::judge(std::uint32_t sender, std::vector<Delivery>& verdicts) {
  for (const std::uint32_t receiver : within_reach(sender)) {
    verdicts.push_back({sender, receiver, fate(sender, receiver)});
  }
}

bool Radio::perfect() const {
  return scenario_.radio.reach == Reach::kEveryone && !scenario_.clearance && loss_ == 0 &&
         cuts_.empty();
}

const Rows<std::uint32_t>& Radio::audible() {
  placed_ = false;  // The world asks in the middle of its step, when the agents have moved.
  audible_.clear();
  for (std::uint32_t listener = 0; listener < scenario_.agents; ++listener) {
    for (const std::uint32_t speaker : within_reach(listener)) {
      if (fate(speaker, listener) == Fate::kDelivered) {
        audible_.items.push_back(speaker);
      }
    }
    audible_.close_row();
  }
  return audible_;
}

}  // namespace muster
