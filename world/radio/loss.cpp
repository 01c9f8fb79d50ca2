#include "world/radio/loss.h"

#include <algorithm>
#include <bit>

#include "model/bulk_random.h"

namespace muster {

Loss::Loss(const Settings& settings) : chance_(settings.number("radio.loss")) {
  // A run of losses ends at the first draw that is no loss, so it lasts `burst` ticks on average.
  const double ticks_per_draw = settings.number("radio.burst") * (1 - chance_);
  if (ticks_per_draw > 1) {
    lasting_.assign(std::bit_ceil(static_cast<std::size_t>(2 * ticks_per_draw)), 1);
    for (std::size_t ticks = 1; ticks < lasting_.size(); ++ticks) {
      lasting_[ticks] = lasting_[ticks - 1] * (1 - 1 / ticks_per_draw);
    }
  }
}

void Loss::tune(RandomKey trial_key, std::uint32_t tick) {
  tick_ = tick;
  key_ = possible() && lasting_.empty() ? derive_key(trial_key, purpose("loss"), tick) : trial_key;
}

void Loss::apply(std::span<Link> verdicts) const {
  if (!possible()) {
    return;
  }
  if (lasting_.empty()) {
    for (std::size_t first = 0; first < verdicts.size(); first += kBlock) {
      apply_independent(verdicts.subspan(first, std::min(kBlock, verdicts.size() - first)));
    }
    return;
  }
  for (Link& verdict : verdicts) {
    if (verdict.fate == Fate::kDelivered && lost_in_burst(verdict)) {
      verdict.fate = Fate::kLoss;
    }
  }
}

void Loss::apply_independent(std::span<Link> verdicts) const {
  WordPairs links;
  for (std::size_t lane = 0; lane < verdicts.size(); ++lane) {
    links.first[lane] = verdicts[lane].receiver;
    links.second[lane] = verdicts[lane].sender;
  }
  const WordPairs bits = derive_keys(key_, purpose("radio link"), links);
  const auto threshold = static_cast<std::uint64_t>(chance_ * 0x1p32);
  for (std::size_t lane = 0; lane < verdicts.size(); ++lane) {
    Fate& fate = verdicts[lane].fate;
    // Without a branch, which losses would make unpredictable.
    const int lost = (fate == Fate::kDelivered) & (bits.second[lane] < threshold);
    fate = static_cast<Fate>(static_cast<int>(fate) + lost * static_cast<int>(Fate::kLoss));
  }
}

std::int64_t Loss::gap(double uniform) const {
  std::size_t outlasted = 0;
  for (std::size_t step = lasting_.size() / 2; step > 0; step /= 2) {
    outlasted += step * static_cast<std::size_t>(uniform < lasting_[outlasted + step]);
  }
  return static_cast<std::int64_t>(outlasted) + 1;
}

bool Loss::lost_in_burst(const Link& link) const {
  const RandomKey key =
      derive_key(key_, purpose("radio link"), std::uint64_t{link.sender} << 32 | link.receiver);
  // Each period lays out its few draws backward from its end, and the longest gap leaves it.
  const auto length = static_cast<std::uint32_t>(lasting_.size() - 1);
  for (std::uint32_t period = tick_ / length;; --period) {
    Random random(key, purpose("loss"), period);
    const std::int64_t start = std::int64_t{period} * length;
    std::int64_t drawn_at = start + length;
    bool lost = false;
    do {
      drawn_at -= gap(random.uniform());
      lost = random.chance(chance_);
    } while (drawn_at > tick_);
    if (drawn_at >= start || period == 0) {
      return lost;
    }
  }
}

}  // namespace muster
