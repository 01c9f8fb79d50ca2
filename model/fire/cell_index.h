#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "model/fire/city.h"

namespace muster::fire {

/// Finds numbered cells of a city by place, in memory that does not grow with the city: they are
/// sorted by band of rows, and within a band by column.
class CellIndex {
 public:
  explicit CellIndex(std::vector<Cell> cells);

  /// Gives the cell the next number.
  void add(Cell cell);

  /// The lowest number that the cell has, or -1.
  int at(Cell cell) const;
  /// The `count` numbers nearest by Manhattan distance, or all; ties go to the lower number.
  std::vector<int> nearest(Cell centre, std::size_t count) const;

  /// Visits all numbers within `reach` along both axes, and a few more above and below.
  void around(Cell centre, int reach, const auto& visit) const {
    const int first = rank({centre.x - reach, 0});
    const int last = rank({centre.x + reach, kBand - 1});
    const int end = std::min((centre.y + reach) / kBand + 1, static_cast<int>(bands_.size()));
    for (int number = std::max(centre.y - reach, 0) / kBand; number < end; ++number) {
      const Band& band = bands_[number];
      for (auto next = first_from(band, first); next != band.end() && next->first <= last; ++next) {
        visit(next->second);
      }
    }
  }

 private:
  /// Each cell's rank and number, ascending.
  using Band = std::vector<std::pair<int, int>>;
  static constexpr int kBand = 16;

  static int rank(Cell cell) { return cell.x * kBand + cell.y % kBand; }
  static Band::const_iterator first_from(const Band& band, int rank) {
    return std::ranges::lower_bound(band, rank, {}, &Band::value_type::first);
  }
  Band& band_for(Cell cell);

  std::vector<Cell> cells_;
  std::vector<Band> bands_;
};

}  // namespace muster::fire
