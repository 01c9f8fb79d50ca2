#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "model/fire/views.h"

namespace muster::fire {

/// Finds fires by place, in memory that does not grow with the city: they are sorted by band of
/// rows, and within a band by column.
class FireIndex {
 public:
  explicit FireIndex(std::span<const Fire> fires) {
    for (const Fire& fire : fires) {
      entries_.emplace_back(rank(fire.cell), static_cast<int>(entries_.size()));
    }
    std::ranges::sort(entries_);
  }

  /// The number of the fire in a cell of the city, or kNoFire.
  int at(Cell cell) const {
    const auto found = first_from(cell);
    return found != entries_.end() && found->first == rank(cell) ? found->second : kNoFire;
  }

  /// Visits the numbers of all fires in a box of city cells, and of a few above and below it.
  void around(Cell low, Cell high, const auto& visit) const {
    for (int top = low.y / kBand * kBand; top <= high.y; top += kBand) {
      const std::uint32_t last = rank({high.x, top + kBand - 1});
      for (auto next = first_from({low.x, top}); next != entries_.end() && next->first <= last;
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

  Entries entries_;
};

}  // namespace muster::fire
