#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "model/fire/city.h"

namespace muster::fire {

/// Finds numbered cells of a city by place, in memory that does not grow with the city: they are
/// sorted by band of rows, and within a band by column.
class CellIndex {
 public:
  explicit CellIndex(std::vector<Cell> cells);

  /// The lowest number that the cell has, or -1.
  int at(Cell cell) const;
  /// The `count` numbers nearest by Manhattan distance, or all; ties go to the lower number.
  std::vector<int> nearest(Cell centre, std::size_t count) const;

  /// Visits all numbers within `reach` along both axes, and a few more above and below.
  void around(Cell centre, int reach, const auto& visit) const {
    const int left = std::max(centre.x - reach, 0);
    const int right = std::min(centre.x + reach, corner_.x);
    const int bottom = std::min(centre.y + reach, corner_.y);
    for (int top = std::max(centre.y - reach, 0) / kBand * kBand; top <= bottom; top += kBand) {
      const std::uint32_t last = rank({right, top + kBand - 1});
      for (auto next = first_from({left, top}); next != entries_.end() && next->first <= last;
           ++next) {
        visit(next->second);
      }
    }
  }

 private:
  using Entries = std::vector<std::pair<std::uint32_t, int>>;
  static constexpr int kBand = 16;

  static std::uint32_t rank(Cell cell) {
    return (cell.y / kBand) << 20 | cell.x * kBand | cell.y % kBand;
  }
  Entries::const_iterator first_from(Cell cell) const {
    return std::ranges::lower_bound(entries_, rank(cell), {}, &Entries::value_type::first);
  }

  std::vector<Cell> cells_;
  Entries entries_;
  Cell corner_;  ///< The highest column and row.
};

}  // namespace muster::fire
