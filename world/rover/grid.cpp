#include "world/rover/grid.h"

#include <cmath>
#include <numeric>

#include "model/bulk_random.h"

namespace muster::rover {
namespace {

constexpr std::size_t kMostWithoutCells = 64;
/// A block then covers about a square.
constexpr std::size_t kColumnsPerRow = 4;

Box box_around(std::span<const Spot> spots) {
  Box box;
  for (const Spot& spot : spots) {
    box.include(spot.x, spot.y);
  }
  return box;
}

std::size_t cell_at(float position, std::size_t cells) {
  return static_cast<std::size_t>(std::clamp(position, 0.0F, static_cast<float>(cells - 1)));
}

}  // namespace

void Grid::place(std::span<const Rover> rovers, std::span<const std::uint8_t> down) {
  spots_.resize(rovers.size());
  for (std::uint32_t id = 0; id < rovers.size(); ++id) {
    spots_[id] = {rovers[id].x, rovers[id].y, down[id] != 0 ? 0.0F : 1.0F, id};
  }
  arrange();
}

void Grid::place(std::span<const Poi> pois) {
  spots_.resize(pois.size());
  for (std::uint32_t id = 0; id < pois.size(); ++id) {
    spots_[id] = {pois[id].x, pois[id].y, pois[id].value, id};
  }
  arrange();
}

bool Grid::has_cells() const { return limited_ && spots_.size() > kMostWithoutCells; }

void Grid::arrange() {
  blocks_.clear();
  if (!has_cells()) {
    add_blocks(0, spots_.size());
    return;
  }
  sort_into_cells();
  for (std::size_t row = 0; row < rows_; ++row) {
    add_blocks(starts_[row * columns_], starts_[(row + 1) * columns_]);
  }
}

void Grid::add_blocks(std::size_t begin, std::size_t end) {
  for (; begin < end; begin += kBlock) {
    blocks_.emplace_back(&spots_[begin], std::min(kBlock, end - begin));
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
  bounds_ = box_around(spots_);
  rows_ = static_cast<std::size_t>(std::sqrt(static_cast<double>(spots_.size()) / kBlock));
  columns_ = kColumnsPerRow * rows_;
  rows_per_unit_ = static_cast<float>(rows_) / std::max(bounds_.top - bounds_.bottom, kThinnest);
  columns_per_unit_ =
      static_cast<float>(columns_) / std::max(bounds_.right - bounds_.left, kThinnest);

  const auto cell = [&](const Spot& spot) { return row_at(spot.y) * columns_ + column_at(spot.x); };
  starts_.assign(rows_ * columns_ + 1, 0);
  for (const Spot& spot : spots_) {
    ++starts_[cell(spot)];
  }
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  scratch_ = spots_;
  for (const Spot& spot : scratch_) {
    spots_[--starts_[cell(spot)]] = spot;
  }
}

std::span<const Spot> Grid::near(std::span<const Spot> places, float reach) {
  if (!has_cells() || reach == kFar) {
    return spots_;
  }
  Box box = box_around(places);
  reach += 1e-6F * (reach + std::max(box.right, box.top));  // More than any rounding.
  box = {box.left - reach, box.right + reach, box.bottom - reach, box.top + reach};
  const std::size_t first = column_at(box.left);
  const std::size_t last = column_at(box.right);
  std::size_t count = 0;
  for (std::size_t row = row_at(box.bottom); row <= row_at(box.top); ++row) {
    const std::uint32_t end = starts_[row * columns_ + last + 1];
    for (std::uint32_t next = starts_[row * columns_ + first]; next < end; ++next) {
      const Spot& spot = spots_[next];
      scratch_[count] = spot;
      // Without branches, which would be guessed wrong half of the time.
      count += static_cast<std::size_t>(std::min({spot.x - box.left, box.right - spot.x,
                                                  spot.y - box.bottom, box.top - spot.y}) >= 0);
    }
  }
  return {scratch_.data(), count};
}

}  // namespace muster::rover
