#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace muster::stepping_stone {

/// A cell's reduced cost is its cost, less its row's potential, plus its column's. All three are
/// shifted left by `tag_bits`, which leaves room to tag a number with the cell that it came from.
struct Tableau {
  static constexpr std::size_t kPadding = 8;
  static constexpr std::int64_t kRuledOut = std::int64_t{1} << 62;  ///< As a column's potential.

  const std::int64_t* costs = nullptr;  ///< Each is tagged with its column.
  std::size_t width = 0;                ///< Of a row: a multiple of kPadding.
  const std::int64_t* row_potentials = nullptr;
  const std::int64_t* column_potentials = nullptr;
  int column_bits = 0;
  int tag_bits = 0;
};

/// The lowest reduced cost in these rows, tagged with the row's place in the list above the column.
std::int64_t lowest_tagged(const Tableau& tableau, std::span<const std::int32_t> rows);

}  // namespace muster::stepping_stone
