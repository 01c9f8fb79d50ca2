#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "model/rover/layout.h"

namespace muster::rover {

constexpr float kFar = std::numeric_limits<float>::infinity();

/// A POI or a rover. A rover's value is 1, or 0 while it is down.
struct Spot {
  float x = 0;
  float y = 0;
  float value = 0;
  std::uint32_t id = 0;
};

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

  /// Every spot once, at most `kBlock` at a time.
  const std::vector<std::span<const Spot>>& blocks() const { return blocks_; }
  /// At least the spots within `reach` of one of `places`. Valid until the next call.
  std::span<const Spot> near(std::span<const Spot> places, float reach);

 private:
  bool has_cells() const;
  void arrange();
  void sort_into_cells();
  void add_blocks(std::size_t begin, std::size_t end);
  std::size_t row_at(float y) const;
  std::size_t column_at(float x) const;

  bool limited_;
  std::vector<Spot> spots_;
  std::vector<std::span<const Spot>> blocks_;
  std::vector<Spot> scratch_;
  Box bounds_;
  std::size_t rows_ = 1;
  std::size_t columns_ = 1;
  float rows_per_unit_ = 0;
  float columns_per_unit_ = 0;
  std::vector<std::uint32_t> starts_;  ///< Of each cell in `spots_`, row by row, and then the end.
};

}  // namespace muster::rover
