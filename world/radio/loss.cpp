#include "world/radio/loss.h"

#include <algorithm>
#include <utility>

namespace muster {
namespace {

/// A larger team uses too few of its links to pay for drawing them all.
constexpr std::size_t kLargestRememberedTeam = 128;

/// The slots for which `is_up`, given the slot and its place, is true. Each is written, and only
/// some are counted: losses would make a branch unpredictable.
template <class IsUp>
Slots keep(Slots slots, std::uint32_t* kept, const IsUp& is_up) {
  const std::size_t size = slots.size();
  std::size_t count = 0;
#pragma GCC unroll 4
  for (std::size_t place = 0; place < size; ++place) {
    const std::uint32_t slot = slots[place];
    kept[count] = slot;
    count += is_up(slot, place);
  }
  return {kept, count};
}

}  // namespace

Loss::Loss(const Settings& settings, std::size_t slots)
    : chance_(settings.number("radio.loss")), slots_(slots), kept_(possible() ? slots : 0) {
  // A run of losses ends at the first draw that is no loss, so it lasts `burst` ticks on average.
  const double hold = settings.number("radio.burst") * (1 - chance_);
  if (possible() && hold > 1) {
    bursts_.emplace(chance_, hold);
    // Whole periods, where they fit, waste the fewest draws.
    const std::uint32_t period = bursts_->period();
    window_ =
        BurstLaw::kMostTicks - (period < BurstLaw::kMostTicks ? BurstLaw::kMostTicks % period : 0);
  }
}

void Loss::tune(RandomKey trial_key, std::uint32_t tick, LossMemory* memory) {
  if (!possible()) {
    return;
  }
  tick_ = tick;
  key_ = bursts_ ? trial_key : derive_key(trial_key, purpose("loss"), tick);
  if (asked_ > 0) {
    crowded_ = 2 * std::exchange(asked_, 0) > slots_ * slots_;
  }
  tick_memory_.lost.clear();
  if (!bursts_) {
    memory = crowded_ ? &tick_memory_ : nullptr;
  }
  memory_ = slots_ <= kLargestRememberedTeam ? memory : nullptr;
}

void Loss::draw(const LinkColumns& links, std::uint32_t first_tick, std::uint32_t ticks,
                std::vector<std::uint32_t>& lost) const {
  lost.resize(links.receivers.size());
  if (bursts_) {
    draw_bursts(*bursts_, key_, links, first_tick, ticks, lost.data());
  } else {
    draw_losses(chance_, key_, links, lost.data());
  }
}

const LossMemory& Loss::remembered() {
  if (!memory_->lost.empty() && tick_ - memory_->first_tick < window_) {
    return *memory_;
  }
  if (all_links_.count == 0) {
    all_links_.resize(slots_ * slots_);
    for (std::size_t link = 0; link < all_links_.count; ++link) {
      all_links_.receivers[link] = static_cast<std::uint32_t>(link / slots_);
      all_links_.senders[link] = static_cast<std::uint32_t>(link % slots_);
    }
  }
  memory_->first_tick = tick_ - tick_ % window_;
  draw(all_links_, memory_->first_tick, window_, memory_->lost);
  return *memory_;
}

Slots Loss::keep_up(Hub hub, Slots others) {
  if (!possible() || others.empty()) {
    return others;
  }
  asked_ += others.size();
  if (memory_ != nullptr) {
    const std::uint32_t* lost = &remembered().lost[hub.sends ? hub.slot : hub.slot * slots_];
    const std::size_t stride = hub.sends ? slots_ : 1;
    const std::uint32_t bit = 1U << (tick_ - memory_->first_tick);
    return keep(others, kept_.data(), [=](std::uint32_t other, std::size_t /*place*/) {
      return (lost[other * stride] & bit) == 0;
    });
  }
  some_links_.resize(others.size());
  std::ranges::fill(hub.sends ? some_links_.senders : some_links_.receivers, hub.slot);
  std::ranges::copy(others, (hub.sends ? some_links_.receivers : some_links_.senders).begin());
  draw(some_links_, tick_, 1, lost_);
  return keep(others, kept_.data(),
              [&](std::uint32_t /*other*/, std::size_t place) { return lost_[place] == 0; });
}

}  // namespace muster
