#pragma once

#include <cstdint>
#include <span>

namespace muster {

/// Writes to `found` the slots, other than `middle`, that are within `range` of it, ascending, and
/// returns their number. It may use `kBlock` places past the end of each list.
std::size_t find_in_range(std::span<const double> x, const double* y, std::uint32_t middle,
                          double range, std::uint32_t* found);

}  // namespace muster
