#include "planning/stepping_stone/tableau.h"

#include <limits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "planning/stepping_stone/tableau.cpp"
#include <hwy/foreach_target.h>
// Only after foreach_target.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace muster::stepping_stone::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

std::int64_t lowest_tagged_wide(const Tableau& tableau, std::span<const std::int32_t> rows) {
  const hn::CappedTag<std::int64_t, Tableau::kPadding> tag;
  const std::int64_t* columns = tableau.column_potentials;
  auto lowest = hn::Set(tag, std::numeric_limits<std::int64_t>::max());
  std::int64_t place = 0;
  for (const std::int32_t row : rows) {
    const std::int64_t* costs = tableau.costs + row * tableau.width;
    auto in_row = hn::Add(hn::LoadU(tag, costs), hn::LoadU(tag, columns));
    for (std::size_t at = hn::Lanes(tag); at < tableau.width; at += hn::Lanes(tag)) {
      in_row = hn::Min(in_row, hn::Add(hn::LoadU(tag, costs + at), hn::LoadU(tag, columns + at)));
    }
    lowest = hn::Min(lowest, hn::Add(in_row, hn::Set(tag, place - tableau.row_potentials[row])));
    place += std::int64_t{1} << tableau.column_bits;
  }
  return hn::GetLane(hn::MinOfLanes(tag, lowest));
}

}  // namespace muster::stepping_stone::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace muster::stepping_stone {

HWY_EXPORT(lowest_tagged_wide);

std::int64_t lowest_tagged_wide(const Tableau& tableau, std::span<const std::int32_t> rows) {
  return HWY_DYNAMIC_DISPATCH(lowest_tagged_wide)(tableau, rows);
}

}  // namespace muster::stepping_stone
#endif
