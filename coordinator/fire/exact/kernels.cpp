#include "coordinator/fire/exact/kernels.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "coordinator/fire/exact/kernels.cpp"
#include <hwy/foreach_target.h>
// Only after foreach_target.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace muster::fire::kernels::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
constexpr hn::CappedTag<double, kPadding> kTag;

void best_share(const Fates& fates, double growth_chance, const double* drop_chances,
                std::size_t count, double* scratch, double* out) {
  // Both are read up to a vector before their start, where n would pass m.
  double* unfought = std::fill_n(scratch, kPadding, kForbidden);
  double* relief = std::fill_n(unfought + padded(count), kPadding, 0.0);
  const auto grow = hn::Set(kTag, growth_chance);
  const auto stay = hn::Set(kTag, 1 - growth_chance);
  const std::size_t lanes = hn::Lanes(kTag);
  for (std::size_t at = 0; at < count; at += lanes) {
    const auto alone = hn::Add(hn::Mul(stay, hn::LoadU(kTag, fates.stayed + at)),
                               hn::Mul(grow, hn::LoadU(kTag, fates.grown + at)));
    hn::StoreU(alone, kTag, unfought + at);
    hn::StoreU(hn::Sub(hn::LoadU(kTag, fates.dropped + at), alone), kTag, relief + at);
  }
  for (std::size_t at = 0; at < count; at += lanes) {
    auto least = hn::Set(kTag, kForbidden);
    for (std::size_t crew = 0; crew < std::min(at + lanes, count); ++crew) {
      const auto saved =
          hn::Mul(hn::Set(kTag, drop_chances[crew]), hn::LoadU(kTag, relief + at - crew));
      least = hn::Min(least, hn::Add(hn::LoadU(kTag, unfought + at - crew), saved));
    }
    hn::StoreU(least, kTag, out + at);
  }
}

template <class Vector>
HWY_INLINE Vector weigh(const Fates& fates, std::size_t at, Vector drop, Vector stay, Vector grow) {
  return hn::Add(hn::Add(hn::Mul(drop, hn::LoadU(kTag, fates.dropped + at)),
                         hn::Mul(stay, hn::LoadU(kTag, fates.stayed + at))),
                 hn::Mul(grow, hn::LoadU(kTag, fates.grown + at)));
}

void expect_alike(Fates fates, double drop, double stay, double grow, std::size_t count,
                  double* out) {
  for (std::size_t at = 0; at < count; at += hn::Lanes(kTag)) {
    hn::StoreU(weigh(fates, at, hn::Set(kTag, drop), hn::Set(kTag, stay), hn::Set(kTag, grow)),
               kTag, out + at);
  }
}

void expect_each(Fates fates, Fates chances, std::size_t count, double* out) {
  for (std::size_t at = 0; at < count; at += hn::Lanes(kTag)) {
    hn::StoreU(weigh(fates, at, hn::LoadU(kTag, chances.dropped + at),
                     hn::LoadU(kTag, chances.stayed + at), hn::LoadU(kTag, chances.grown + at)),
               kTag, out + at);
  }
}

void add_discounted(const double* now, double discount, const double* later, std::size_t count,
                    double* out) {
  for (std::size_t at = 0; at < count; at += hn::Lanes(kTag)) {
    const auto discounted = hn::Mul(hn::Set(kTag, discount), hn::LoadU(kTag, later + at));
    hn::StoreU(hn::Add(hn::LoadU(kTag, now + at), discounted), kTag, out + at);
  }
}

double relax(const double* source, std::size_t rows, std::size_t stride,
             std::span<const Move> moves, double* scratch, double* target) {
  const std::size_t lanes = hn::Lanes(kTag);
  for (std::size_t row = 0; row < rows; ++row) {
    for (std::size_t at = 0; at < kBlock; at += lanes) {
      hn::StoreU(hn::LoadU(kTag, source + row * stride + at), kTag, scratch + row * kBlock + at);
    }
  }
  for (const Move& move : moves) {
    double* from = scratch + move.from * kBlock;
    const double* to = scratch + move.to * kBlock;
    const auto fare = hn::Set(kTag, move.fare);
#pragma GCC unroll 4
    for (std::size_t at = 0; at < kBlock; at += lanes) {
      const auto moved = hn::Add(hn::LoadU(kTag, to + at), fare);
      hn::StoreU(hn::Min(hn::LoadU(kTag, from + at), moved), kTag, from + at);
    }
  }
  auto change = hn::Zero(kTag);
  for (std::size_t row = 0; row < rows; ++row) {
    for (std::size_t at = 0; at < kBlock; at += lanes) {
      const auto fresh = hn::LoadU(kTag, scratch + row * kBlock + at);
      double* stored = target + row * stride + at;
      change = hn::Max(change, hn::Abs(hn::Sub(fresh, hn::LoadU(kTag, stored))));
      hn::StoreU(fresh, kTag, stored);
    }
  }
  return hn::GetLane(hn::MaxOfLanes(kTag, change));
}

}  // namespace muster::fire::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace muster::fire::kernels {

HWY_EXPORT(best_share);
HWY_EXPORT(expect_alike);
HWY_EXPORT(expect_each);
HWY_EXPORT(add_discounted);
HWY_EXPORT(relax);

void best_share(const Fates& fates, double growth_chance, const double* drop_chances,
                std::size_t count, double* scratch, double* out) {
  HWY_DYNAMIC_DISPATCH(best_share)(fates, growth_chance, drop_chances, count, scratch, out);
}

void expect(const Fates& fates, double drop, double stay, double grow, std::size_t count,
            double* out) {
  HWY_DYNAMIC_DISPATCH(expect_alike)(fates, drop, stay, grow, count, out);
}

void expect(const Fates& fates, const Fates& chances, std::size_t count, double* out) {
  HWY_DYNAMIC_DISPATCH(expect_each)(fates, chances, count, out);
}

void add_discounted(const double* now, double discount, const double* later, std::size_t count,
                    double* out) {
  HWY_DYNAMIC_DISPATCH(add_discounted)(now, discount, later, count, out);
}

double relax(const double* source, std::size_t rows, std::size_t stride,
             std::span<const Move> moves, double* scratch, double* target) {
  return HWY_DYNAMIC_DISPATCH(relax)(source, rows, stride, moves, scratch, target);
}

}  // namespace muster::fire::kernels
#endif
