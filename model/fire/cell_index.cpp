#include "model/fire/cell_index.h"

namespace muster::fire {

CellIndex::CellIndex(std::vector<Cell> cells) : cells_(std::move(cells)) {
  for (int number = 0; number < std::ssize(cells_); ++number) {
    band_for(cells_[number]).emplace_back(rank(cells_[number]), number);
  }
  std::ranges::for_each(bands_, std::ranges::sort);
}

CellIndex::Band& CellIndex::band_for(Cell cell) {
  const std::size_t number = cell.y / kBand;
  bands_.resize(std::max(bands_.size(), number + 1));
  return bands_[number];
}

void CellIndex::add(Cell cell) {
  Band& band = band_for(cell);
  band.emplace(first_from(band, rank(cell) + 1), rank(cell), static_cast<int>(cells_.size()));
  cells_.push_back(cell);
}

int CellIndex::at(Cell cell) const {
  if (cell.y < 0 || cell.y / kBand >= std::ssize(bands_)) {
    return -1;
  }
  const Band& band = bands_[cell.y / kBand];
  const auto found = first_from(band, rank(cell));
  return found != band.end() && found->first == rank(cell) ? found->second : -1;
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
