#include "world/rover/grid.h"

#include <cmath>
#include <numeric>

namespace muster::rover {
namespace {

constexpr std::size_t kMostWithoutCells = 64;
/// A block then covers about a square.
constexpr std::size_t kColumnsPerRow = 4;

std::size_t cell_at(float position, std::size_t cells) {
  return static_cast<std::size_t>(std::clamp(position, 0.0F, static_cast<float>(cells - 1)));
}

inline void copy_spot(const Spots& from, std::size_t spot, Spots& to, std::size_t place) {
  to.x[place] = from.x[spot];
  to.y[place] = from.y[spot];
  to.value[place] = from.value[spot];
  to.id[place] = from.id[spot];
}

}  // namespace

void Grid::resize(std::size_t count) {
  if (count == placed_.count) {
    return;
  }
  has_cells_ = limited_ && count > kMostWithoutCells;
  blocks_.clear();
  placed_.resize(count);
  std::iota(placed_.id, placed_.id + count, 0U);
  if (has_cells_) {
    sorted_.resize(count);
    found_.resize(count);
  } else {
    add_blocks(0, count);
  }
}

void Grid::place(std::span<const Rover> rovers, std::span<const std::uint8_t> down) {
  resize(rovers.size());
  move([&](Spots& spots) {
    for (std::size_t id = 0; id < spots.count; ++id) {
      spots.x[id] = rovers[id].x;
      spots.y[id] = rovers[id].y;
      spots.value[id] = down[id] != 0 ? 0.0F : 1.0F;
      spots.heading_x[id] = rovers[id].heading_x;
      spots.heading_y[id] = rovers[id].heading_y;
    }
  });
}

void Grid::place(std::span<const Poi> pois) {
  resize(pois.size());
  move([&](Spots& spots) {
    for (std::size_t id = 0; id < spots.count; ++id) {
      spots.x[id] = pois[id].x;
      spots.y[id] = pois[id].y;
      spots.value[id] = pois[id].value;
    }
  });
  std::iota(sorted_.id, sorted_.id + sorted_.count, 0U);
}

Box Grid::box_around(const Spots& spots, Block block) {
  Box box;
  for (std::size_t spot = block.first; spot < block.first + block.count; ++spot) {
    box.include(spots.x[spot], spots.y[spot]);
  }
  return box;
}

void Grid::add_blocks(std::size_t begin, std::size_t end) {
  for (; begin < end; begin += kBlock) {
    blocks_.push_back({begin, std::min(kBlock, end - begin)});
  }
}

std::size_t Grid::row_at(float y) const {
  return cell_at((y - bounds_.bottom) * rows_per_unit_, rows_);
}

std::size_t Grid::column_at(float x) const {
  return cell_at((x - bounds_.left) * columns_per_unit_, columns_);
}

void Grid::sort_into_cells() {
  constexpr float kThinnest = 1e-3F;
  const std::size_t count = placed_.count;
  bounds_ = box_around(placed_, {0, count});
  rows_ = static_cast<std::size_t>(std::sqrt(static_cast<double>(count) / kBlock));
  columns_ = kColumnsPerRow * rows_;
  rows_per_unit_ = static_cast<float>(rows_) / std::max(bounds_.top - bounds_.bottom, kThinnest);
  columns_per_unit_ =
      static_cast<float>(columns_) / std::max(bounds_.right - bounds_.left, kThinnest);

  const auto cell = [&](std::size_t spot) {
    return row_at(placed_.y[spot]) * columns_ + column_at(placed_.x[spot]);
  };
  starts_.assign(rows_ * columns_ + 1, 0);
  for (std::size_t spot = 0; spot < count; ++spot) {
    ++starts_[cell(spot)];
  }
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  for (std::size_t spot = 0; spot < count; ++spot) {
    const std::size_t place = --starts_[cell(spot)];
    copy_spot(placed_, spot, sorted_, place);
    sorted_.heading_x[place] = placed_.heading_x[spot];
    sorted_.heading_y[place] = placed_.heading_y[spot];
  }
  blocks_.clear();
  for (std::size_t row = 0; row < rows_; ++row) {
    add_blocks(starts_[row * columns_], starts_[(row + 1) * columns_]);
  }
}

const Spots& Grid::near(Box box, float reach) {
  if (!has_cells_ || reach == kFar) {
    return spots();
  }
  reach += 1e-6F * (reach + std::max(box.right, box.top));  // More than any rounding.
  box = {box.left - reach, box.right + reach, box.bottom - reach, box.top + reach};
  const std::size_t first = column_at(box.left);
  const std::size_t last = column_at(box.right);
  std::uint32_t* inside = found_.id;  // First their places in `sorted_`, and then their ids.
  std::size_t count = 0;
  for (std::size_t row = row_at(box.bottom); row <= row_at(box.top); ++row) {
    const std::uint32_t end = starts_[row * columns_ + last + 1];
    for (std::uint32_t next = starts_[row * columns_ + first]; next < end; ++next) {
      const float x = sorted_.x[next];
      const float y = sorted_.y[next];
      inside[count] = next;
      // Without branches, which would be guessed wrong half of the time.
      count += static_cast<std::size_t>(
          std::min({x - box.left, box.right - x, y - box.bottom, box.top - y}) >= 0);
    }
  }
  for (std::size_t place = 0; place < count; ++place) {
    copy_spot(sorted_, inside[place], found_, place);
  }
  found_.count = count;
  return found_;
}

}  // namespace muster::rover
