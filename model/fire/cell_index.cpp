#include "model/fire/cell_index.h"

namespace muster::fire {

CellIndex::CellIndex(std::vector<Cell> cells) : cells_(std::move(cells)) {
  for (const Cell cell : cells_) {
    entries_.emplace_back(rank(cell), static_cast<int>(entries_.size()));
    corner_ = {std::max(corner_.x, cell.x), std::max(corner_.y, cell.y)};
  }
  std::ranges::sort(entries_);
}

int CellIndex::at(Cell cell) const {
  const auto found = first_from(cell);
  return found != entries_.end() && found->first == rank(cell) ? found->second : -1;
}

std::vector<int> CellIndex::nearest(Cell centre, std::size_t count) const {
  count = std::min(count, cells_.size());
  const auto distance = [&](int number) { return manhattan(centre, cells_[number]); };
  std::vector<int> found;
  found.reserve(2 * count);
  for (int reach = count == cells_.size() ? 1 << 14 : kBand; found.size() < count; reach *= 2) {
    found.clear();
    around(centre, reach, [&](int number) {
      if (distance(number) <= reach) {
        found.push_back(number);
      }
    });
  }
  std::ranges::sort(found, {}, [&](int number) { return std::pair(distance(number), number); });
  found.resize(count);
  return found;
}

}  // namespace muster::fire
