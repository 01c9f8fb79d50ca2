#include "world/radio/range_scan.h"

#include <array>

#include "base/simd_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "world/radio/range_scan.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace muster::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
constexpr hn::CappedTag<std::uint32_t, 8> kSlots;  // A byte then holds a vector's mask.

std::size_t scan(std::span<const double> x, const double* y, std::uint32_t middle, double range,
                 std::uint32_t* found) {
  constexpr hn::CappedTag<double, 8> kPlaces;
  const auto middle_x = Set(kPlaces, x[middle]);
  const auto middle_y = Set(kPlaces, y[middle]);
  const auto end = Set(kSlots, static_cast<std::uint32_t>(x.size()));
  auto slots = Iota(kSlots, 0);
  std::size_t count = 0;
  for (std::size_t first = 0; first < x.size(); first += Lanes(kSlots)) {
    std::array<std::uint8_t, 8> near{};
#pragma GCC unroll 2
    for (std::size_t lane = 0; lane < Lanes(kSlots); lane += Lanes(kPlaces)) {
      const auto dx = middle_x - LoadU(kPlaces, x.data() + first + lane);
      const auto dy = middle_y - LoadU(kPlaces, y + first + lane);
      std::array<std::uint8_t, 8> bits{};
      StoreMaskBits(kPlaces, dx * dx + dy * dy <= Set(kPlaces, range * range), bits.data());
      near[0] |= bits[0] << lane;
    }
    std::array<std::uint8_t, 8> others{};
    StoreMaskBits(kSlots, AndNot(slots == Set(kSlots, middle), slots < end), others.data());
    near[0] &= others[0];
    count += CompressBitsStore(slots, near.data(), kSlots, found + count);
    slots = slots + Set(kSlots, Lanes(kSlots));
  }
  return count;
}

}  // namespace muster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace muster {

HWY_EXPORT(scan);

std::size_t find_in_range(std::span<const double> x, const double* y, std::uint32_t middle,
                          double range, std::uint32_t* found) {
  return HWY_DYNAMIC_DISPATCH(scan)(x, y, middle, range, found);
}

}  // namespace muster
#endif
