#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>

namespace muster::stepping_stone {

/// A cell's reduced cost is its cost, less its row's potential, plus its column's. All three are
/// shifted left by `tag_bits`, which leaves room to tag a number with the cell that it came from.
struct Tableau {
  static constexpr std::size_t kPadding = 8;
  static constexpr std::size_t kNarrow = 4;
  static constexpr std::int64_t kRuledOut = std::int64_t{1} << 62;  ///< As a column's potential.

  static std::size_t width_for(std::size_t columns) {
    return columns <= kNarrow ? kNarrow : (columns + kPadding - 1) / kPadding * kPadding;
  }

  const std::int64_t* costs = nullptr;  ///< Each is tagged with its column.
  std::size_t width = 0;                ///< Of a row, with its padding.
  const std::int64_t* row_potentials = nullptr;
  const std::int64_t* column_potentials = nullptr;
  int column_bits = 0;
  int tag_bits = 0;
};

/// `lowest_tagged` for a tableau that is wider than kNarrow.
std::int64_t lowest_tagged_wide(const Tableau& tableau, std::span<const std::int32_t> rows);

/// The lowest reduced cost in these rows, tagged with the row's place in the list above the column.
inline std::int64_t lowest_tagged(const Tableau& tableau, std::span<const std::int32_t> rows) {
  if (tableau.width > Tableau::kNarrow) {
    return lowest_tagged_wide(tableau, rows);
  }
  // For so few columns, a vector's reduction would take longer than the search.
  const std::int64_t* columns = tableau.column_potentials;
  std::int64_t lowest = std::numeric_limits<std::int64_t>::max();
  std::int64_t place = 0;
  for (const std::int32_t row : rows) {
    const std::int64_t* costs = tableau.costs + row * Tableau::kNarrow;
    const std::int64_t left = std::min(costs[0] + columns[0], costs[1] + columns[1]);
    const std::int64_t right = std::min(costs[2] + columns[2], costs[3] + columns[3]);
    const std::int64_t in_row = std::min(left, right);
    lowest = std::min(lowest, in_row + (place - tableau.row_potentials[row]));
    place += std::int64_t{1} << tableau.column_bits;
  }
  return lowest;
}

}  // namespace muster::stepping_stone
