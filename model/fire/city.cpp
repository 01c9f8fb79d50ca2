#include "model/fire/city.h"

#include <algorithm>
#include <mutex>
#include <queue>

namespace muster::fire {

City::City(int width, int height, std::vector<Ground> ground)
    : width_(width), height_(height), ground_(std::move(ground)) {
  find_streets();
  for (Cell cell; cell.y < height_; ++cell.y) {
    for (cell.x = 0; cell.x < width_; ++cell.x) {
      if (is_street(cell)) {
        streets_.push_back(index(cell));
      } else if (is_site(cell)) {
        sites_.push_back(index(cell));
      }
    }
  }
}

City City::generate(int size) {
  std::vector<Ground> ground;
  for (int y = 0; y < size; ++y) {
    for (int x = 0; x < size; ++x) {
      ground.push_back(x % 5 == 2 || y % 5 == 2 ? Ground::kRoad : Ground::kBuilding);
    }
  }
  return {size, size, std::move(ground)};
}

City City::of(const Settings& settings) {
  if (settings.has("fire.map")) {
    return parse(settings.file("fire.map"), settings.text("fire.map"));
  }
  const auto size = static_cast<int>(settings.integer("fire.size"));
  if (settings.text("fire.city.style") != "irregular") {
    return generate(size);
  }
  // The checks, the world and each policy all ask for it, and a large one takes seconds to draw.
  static std::mutex mutex;
  static std::pair<int, std::uint64_t> last_key;
  static std::optional<City> last;
  const std::pair<int, std::uint64_t> key(size, settings.count("fire.city.seed"));
  const std::scoped_lock lock(mutex);
  if (!last || key != last_key) {
    last = irregular(size, key.second);
    last_key = key;
  }
  return *last;
}

/// Flood fill. Returns how many cells it changed.
std::size_t City::repaint(std::uint32_t start, Ground from, Ground to) {
  std::size_t count = 0;
  ground_[start] = to;
  for (std::queue<Cell> open({cell(start)}); !open.empty(); open.pop(), ++count) {
    for (const Cell step : kSteps) {
      const Cell next = open.front() + step;
      if (contains(next) && at(next) == from) {
        ground_[index(next)] = to;
        open.push(next);
      }
    }
  }
  return count;
}

void City::find_streets() {
  std::uint32_t best_start = 0;
  std::size_t best_size = 0;
  for (std::uint32_t start = 0; start < area(); ++start) {
    if (ground_[start] == Ground::kRoad) {
      const std::size_t size = repaint(start, Ground::kRoad, Ground::kStreet);
      best_start = size > best_size ? start : best_start;
      best_size = std::max(size, best_size);
    }
  }
  std::ranges::replace(ground_, Ground::kStreet, Ground::kRoad);
  repaint(best_start, Ground::kRoad, Ground::kStreet);
}

std::size_t City::cut_off_roads() const { return std::ranges::count(ground_, Ground::kRoad); }

Cell City::nearest_street(double x, double y) const {
  return cell(std::ranges::min(streets_, {}, [&](std::uint32_t street) {
    const Cell place = cell(street);
    return (place.x - x) * (place.x - x) + (place.y - y) * (place.y - y);
  }));
}

bool City::is_site(Cell cell) const {
  return is_building(cell) &&
         std::ranges::any_of(kSteps, [&](Cell step) { return is_street(cell + step); });
}

std::optional<Cell> City::stand(Cell building) const {
  // A city has a road, so some ring meets one.
  for (int ring = 1;; ++ring) {
    bool met_road = false;
    for (int dy = -ring; dy <= ring; ++dy) {
      const int dx = ring - std::abs(dy);
      for (const Cell cell : {building + Cell{-dx, dy}, building + Cell{dx, dy}}) {
        if (is_street(cell)) {
          return cell;
        }
        met_road = met_road || is_road(cell);
      }
    }
    if (met_road) {
      return std::nullopt;
    }
  }
}

int City::buildings_between(Cell from, Cell to, int most) const {
  const int columns = std::abs(to.x - from.x);
  const int rows = std::abs(to.y - from.y);
  const Cell across{to.x > from.x ? 1 : -1, 0};
  const Cell down{0, to.y > from.y ? 1 : -1};
  // Positive if the segment leaves the cell by its side, negative by its top or bottom.
  int lead = columns - rows;
  int buildings = 0;
  for (Cell cell = from; cell != to && buildings < most;) {
    if (lead == 0 && at(cell + across) == Ground::kBuilding &&
        at(cell + down) == Ground::kBuilding) {
      ++buildings;
    }
    const bool sideways = lead >= 0;
    const bool vertical = lead <= 0;
    cell = cell + Cell{sideways ? across.x : 0, vertical ? down.y : 0};
    lead += (vertical ? 2 * columns : 0) - (sideways ? 2 * rows : 0);
    if (cell != to && at(cell) == Ground::kBuilding) {
      ++buildings;
    }
  }
  return std::min(buildings, most);
}

bool City::within_steps(Cell from, Cell to, int steps) const {
  return is_street(from) && manhattan(from, to) <= steps &&
         (from == to || std::ranges::any_of(kSteps, [&](Cell step) {
            return within_steps(from + step, to, steps - 1);
          }));
}

}  // namespace muster::fire
