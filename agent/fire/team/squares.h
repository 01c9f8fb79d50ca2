#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <deque>
#include <mutex>
#include <span>
#include <vector>

#include "agent/fire/team/facts.h"
#include "base/rows.h"
#include "model/fire/vision.h"

namespace muster::fire {

/// The city in squares of 5 x 5 cells, which are searched one at a time. Squares and districts are
/// named by column and row.
class Squares {
 public:
  static constexpr int kSide = kSquareSide;

  /// The city must outlive it.
  explicit Squares(const City& city);

  static Cell square_of(Cell cell) { return {cell.x / kSide, cell.y / kSide}; }
  static Cell corner(Cell square) { return {square.x * kSide, square.y * kSide}; }
  static Cell centre(Cell square) { return corner(square) + Cell{kSide / 2, kSide / 2}; }
  static int bit_of(Cell cell) { return cell.y % kSide * kSide + cell.x % kSide; }
  static Cell cell_at(Cell square, int bit) {
    return corner(square) + Cell{bit % kSide, bit / kSide};
  }

  static Cell district_of(Cell square) { return {square.x >> 2, square.y >> 2}; }
  static int place_in_district(Cell square) { return (square.y & 3) * 4 + (square.x & 3); }
  static Cell square_at(Cell district, int place) {
    return {district.x * 4 + (place & 3), district.y * 4 + (place >> 2)};
  }
  /// Along the axes, to its nearest cell.
  static int distance_to_district(Cell from, Cell district) {
    const Cell first = corner(square_at(district, 0));
    const int last = Survey::kSide * kSide - 1;
    return manhattan(from, {std::clamp(from.x, first.x, first.x + last),
                            std::clamp(from.y, first.y, first.y + last)});
  }
  /// The size of a city in squares.
  static Cell extent(const City& city) {
    return square_of({city.width() - 1, city.height() - 1}) + Cell{1, 1};
  }

  const City& city() const { return city_; }
  Cell size() const { return size_; }
  Cell districts() const { return districts_; }
  std::size_t number(Cell square) const { return square.y * size_.x + square.x; }
  bool contains(Cell square) const { return square.x < size_.x && square.y < size_.y; }
  /// The cells in which a fire may start, as bits.
  std::uint32_t sites(Cell square) const { return sites_[number(square)]; }
  /// A weight for tasks in the square. It is above 1 where there are more sites for each street
  /// than in the whole city, and so more to do than those who start there can manage.
  float workload(Cell square) const { return workloads_[number(square)]; }
  /// The squares that have any, as bits.
  std::uint32_t built_up(Cell district) const {
    return built_up_[district.y * districts_.x + district.x];
  }

 private:
  std::vector<float> smoothed(const std::vector<std::uint32_t>& cells) const;

  const City& city_;
  Cell size_;
  Cell districts_;
  std::vector<std::uint32_t> sites_;
  std::vector<std::uint16_t> built_up_;
  std::vector<float> workloads_;
};

/// What shows from where, for one kind of vision. It is worked out square by square, when first
/// needed. Threads may share it.
class Sight {
 public:
  /// Both must outlive it.
  Sight(const Squares& squares, const Vision& vision);

  /// The sites in which even the smallest fire would show from the street.
  std::span<const Patch> from(Cell street) const {
    return views(Squares::square_of(street)).patches[Squares::bit_of(street)];
  }
  /// A street from which some of the patch shows.
  Cell lookout(Patch patch) const;

 private:
  struct Views {
    Rows<Patch> patches;           ///< For each cell of a square.
    Cell hub;                      ///< The street in it from which most of it shows,
    std::uint32_t overlooked = 0;  ///< and those sites.
  };

  const Views& views(Cell square) const {
    const Views* known = by_square_[squares_.number(square)].load(std::memory_order_acquire);
    return known != nullptr ? *known : work_out(square);
  }
  const Views& work_out(Cell square) const;
  void look(Cell from, std::vector<Patch>& patches) const;

  const Squares& squares_;
  const Vision& vision_;
  mutable std::vector<std::atomic<const Views*>> by_square_;
  mutable std::mutex mutex_;
  mutable std::deque<Views> views_;
};

}  // namespace muster::fire
