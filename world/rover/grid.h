#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "model/rover/layout.h"
#include "world/rover/spots.h"

namespace muster::rover {

struct Box {
  float left = kFar;
  float right = -kFar;
  float bottom = kFar;
  float top = -kFar;

  void include(float x, float y) {
    *this = {std::min(left, x), std::max(right, x), std::min(bottom, y), std::max(top, y)};
  }
};

/// Cuts spots into blocks of neighbours for the vector code, and finds the spots near a block.
/// All its answers keep one order of the spots, so a sum over them does not depend on the block.
class Grid {
 public:
  /// `reach` is the shortest that it will be asked about. Small or unlimited worlds need no cells.
  explicit Grid(float reach) : limited_(reach < kFar) {}

  void place(std::span<const Rover> rovers, std::span<const std::uint8_t> down);
  void place(std::span<const Poi> pois);
  /// Lets `move` change the spots, which it gets in the order in which they were placed.
  template <class Move>
  void move(const Move& move) {
    move(placed_);
    if (has_cells_) {
      sort_into_cells();
    }
  }

  const Spots& spots() const { return has_cells_ ? sorted_ : placed_; }
  /// Every one of `spots()` once.
  const std::vector<Block>& blocks() const { return blocks_; }
  bool has_cells() const { return has_cells_; }
  /// At least the spots within `reach` of the box, without headings. Valid until the next call.
  const Spots& near(Box box, float reach);
  /// The same for a block of other spots.
  const Spots& near(const Spots& others, Block block, float reach) {
    return has_cells_ ? near(box_around(others, block), reach) : placed_;
  }

 private:
  static Box box_around(const Spots& spots, Block block);
  void resize(std::size_t count);
  void sort_into_cells();
  void add_blocks(std::size_t begin, std::size_t end);
  std::size_t row_at(float y) const;
  std::size_t column_at(float x) const;

  bool limited_;
  bool has_cells_ = false;
  std::vector<Block> blocks_;
  Spots placed_;
  Spots sorted_;
  Spots found_;
  Box bounds_;
  std::size_t rows_ = 1;
  std::size_t columns_ = 1;
  float rows_per_unit_ = 0;
  float columns_per_unit_ = 0;
  std::vector<std::uint32_t> starts_;  ///< Of each cell in `sorted_`, row by row, and then the end.
};

}  // namespace muster::rover
