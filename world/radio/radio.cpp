#include "world/radio/radio.h"

#include <algorithm>
#include <bit>

#include "model/bulk_random.h"

namespace muster {
namespace {

/// A link keeps its state, lost or not, until it is drawn again. Runs of losses then last
/// 1 / (chance * (1 - loss)) ticks on average.
double redraw_chance(const Settings& settings) {
  const double burst = settings.number("radio.burst");
  const double loss = settings.number("radio.loss");
  return burst == 0 || loss == 1 ? 1 : 1 / (burst * (1 - loss));
}

/// As `Random::chance` decides from these bits.
bool happens(std::uint32_t bits, double chance) { return (bits + 0.5) * 0x1p-32 < chance; }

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

void Radio::draw_losses(std::span<Delivery> verdicts) const {
  WordPairs links;
  std::uint32_t open = 0;  // A bit for each verdict that still waits for its draw.
  for (std::size_t lane = 0; lane < verdicts.size(); ++lane) {
    links.first[lane] = verdicts[lane].receiver;
    links.second[lane] = verdicts[lane].sender;
    open |= static_cast<std::uint32_t>(verdicts[lane].fate == Fate::kDelivered) << lane;
  }
  const WordPairs keys = derive_keys(trial_key_, purpose("radio link"), links);
  // Looking back for the link's last draw needs no memory for each pair of agents.
  for (std::uint32_t tick = tick_; open != 0; --tick) {
    const WordPairs bits = first_bits(keys, purpose("loss"), tick);
    for (std::uint32_t left = open; left != 0; left &= left - 1) {
      const int lane = std::countr_zero(left);
      const bool drawn = happens(bits.first[lane], redraw_chance_) || tick == 0;
      const bool lost = happens(bits.second[lane], loss_);
      verdicts[lane].fate = lost ? Fate::kLoss : Fate::kDelivered;
      open ^= static_cast<std::uint32_t>(drawn) << lane;
    }
  }
}

void Radio::apply_loss(std::span<Delivery> verdicts) const {
  for (std::size_t first = 0; loss_ > 0 && first < verdicts.size(); first += kBlock) {
    draw_losses(verdicts.subspan(first, std::min(kBlock, verdicts.size() - first)));
  }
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
  for (const std::uint32_t receiver : within_reach(sender)) {
    verdicts.push_back({sender, receiver, fate_before_loss(sender, receiver)});
  }
  apply_loss(std::span(verdicts).subspan(earlier));
}

bool Radio::unhindered() const { return !scenario_.clearance && loss_ == 0 && cuts_.empty(); }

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
    apply_loss(verdicts_);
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
