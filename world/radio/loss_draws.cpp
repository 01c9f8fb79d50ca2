#include "world/radio/loss_draws.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "base/simd_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "world/radio/loss_draws.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "model/philox-inl.h"

HWY_BEFORE_NAMESPACE();
namespace muster::HWY_NAMESPACE {

using Ticks = hn::Vec<decltype(kIntegers)>;

/// The ticks from one draw back to the one before it, by a binary search of `lasts`.
HWY_INLINE Ticks gap(const BurstLaw& law, Words random) {
  Ticks outlasted = Zero(kIntegers);
  for (auto step = static_cast<std::int32_t>(law.lasts.size() / 2); step > 0; step /= 2) {
    const Ticks further = outlasted + Set(kIntegers, step);
    const auto lasts = random < GatherIndex(kWords, law.lasts.data(), further);
    outlasted = IfThenElse(RebindMask(kIntegers, lasts), further, outlasted);
  }
  return outlasted + Set(kIntegers, 1);
}

/// A walk back in time through the draws of a vector of links. Ticks count from the first one
/// that is asked for, and bit k stands for tick k.
struct Walk {
  Words unknown;
  Words lost;
  Ticks at;

  /// Goes back to the previous draw. It decides all the unknown ticks from its own on, unless it
  /// lies before `earliest`.
  HWY_INLINE void draw(const BurstLaw& law, Words for_gap, Words for_state, Ticks earliest) {
    at = at - gap(law, for_gap);
    const Ticks past_the_bits = Set(kIntegers, BurstLaw::kMostTicks);
    const auto counts = RebindMask(kWords, AndNot(at < earliest, at < past_the_bits));
    const Ticks shift = Min(Max(at, Zero(kIntegers)), past_the_bits - Set(kIntegers, 1));
    const Words decided = IfThenElseZero(counts, unknown & (all(~0U) << BitCast(kWords, shift)));
    unknown = unknown ^ decided;
    lost = lost | IfThenElseZero(for_state < all(law.lost), decided);
  }

  HWY_INLINE auto is_complete() const { return unknown == Zero(kWords); }
};

HWY_INLINE Words walk_back(const BurstLaw& law, Keys keys, std::uint32_t first_tick,
                           std::uint32_t ticks) {
  const std::uint32_t length = law.period();
  Walk walk{all(~0U >> (BurstLaw::kMostTicks - ticks)), Zero(kWords), Zero(kIntegers)};
  for (std::uint32_t period = (first_tick + ticks - 1) / length;
       !AllTrue(kWords, walk.is_complete()); --period) {
    const Ticks start = Set(kIntegers, static_cast<std::int32_t>(period * length - first_tick));
    // The draw that leaves the first period gives the state that a trial starts with.
    const Ticks earliest = period == 0 ? Set(kIntegers, INT32_MIN) : start;
    walk.at = start + Set(kIntegers, static_cast<std::int32_t>(length));
    for (std::uint32_t block = 0;
         !AllFalse(kWords, AndNot(walk.is_complete(), RebindMask(kWords, walk.at > start)));
         ++block) {
      const Counter bits = philox({all(block), all(purpose("loss")), all(period), all(0)}, keys);
      walk.draw(law, bits.a, bits.b, earliest);
      walk.draw(law, bits.c, bits.d, earliest);
    }
  }
  return walk.lost;
}

HWY_INLINE Keys keys_of(RandomKey parent, const LinkColumns& links, std::size_t first) {
  constexpr std::uint32_t kLabel = purpose("radio link");
  return derived(parent, kLabel, LoadU(kWords, &links.receivers[first]),
                 LoadU(kWords, &links.senders[first]));
}

void draw_each(std::uint32_t bound, RandomKey tick_key, const LinkColumns& links,
               std::uint32_t* lost) {
  for (std::size_t first = 0; first < links.count; first += Lanes(kWords)) {
    StoreU(IfThenElseZero(keys_of(tick_key, links, first).high < all(bound), all(1)), kWords,
           lost + first);
  }
}

void look_up(const BurstLaw& law, RandomKey trial_key, const LinkColumns& links,
             std::uint32_t first_tick, std::uint32_t ticks, std::uint32_t* lost) {
  for (std::size_t first = 0; first < links.count; first += Lanes(kWords)) {
    StoreU(walk_back(law, keys_of(trial_key, links, first), first_tick, ticks), kWords,
           lost + first);
  }
}

}  // namespace muster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace muster {
namespace {

/// `Random::uniform` is below the chance exactly if its bits are below this.
std::uint32_t bound_for(double chance) {
  return static_cast<std::uint32_t>(std::min(std::ceil(chance * 0x1p32 - 0.5), 0x1p32 - 1));
}

}  // namespace

HWY_EXPORT(draw_each);
HWY_EXPORT(look_up);

BurstLaw::BurstLaw(double loss, double hold)
    : lost(bound_for(loss)), lasts(std::bit_ceil(static_cast<std::size_t>(2 * hold))) {
  double chance = 1;
  for (std::uint32_t& bound : lasts) {
    bound = bound_for(chance);
    chance *= 1 - 1 / hold;
  }
}

void draw_losses(double chance, RandomKey tick_key, const LinkColumns& links, std::uint32_t* lost) {
  if (chance >= 1) {
    std::fill_n(lost, links.count, 1);
    return;
  }
  HWY_DYNAMIC_DISPATCH(draw_each)(static_cast<std::uint32_t>(chance * 0x1p32), tick_key, links,
                                  lost);
}

void draw_bursts(const BurstLaw& law, RandomKey trial_key, const LinkColumns& links,
                 std::uint32_t first_tick, std::uint32_t ticks, std::uint32_t* lost) {
  HWY_DYNAMIC_DISPATCH(look_up)(law, trial_key, links, first_tick, ticks, lost);
}

}  // namespace muster
#endif
