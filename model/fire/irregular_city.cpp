// A street map from a seed. Every point gets the name of its district and of its block, and a road
// runs wherever neighbouring names differ. Such roads always connect along rows and columns.
#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "model/fire/city.h"
#include "model/random.h"

namespace muster::fire {
namespace {

// In cells.
constexpr double kDistrictSide = 44;
constexpr double kLongestBend = 5;
constexpr double kOpenShare = 0.035;   // Blocks that are squares or parks.
constexpr double kJoinedShare = 0.22;  // Blocks that run on into the next one.

struct Vector {
  double x = 0;
  double y = 0;

  Vector operator+(Vector other) const { return {x + other.x, y + other.y}; }
  Vector operator-(Vector other) const { return {x - other.x, y - other.y}; }
  Vector operator*(double factor) const { return {x * factor, y * factor}; }
  double dot(Vector other) const { return x * other.x + y * other.y; }
  Vector turned() const { return {-y, x}; }
};

Vector random_direction(Random& random) {
  const Vector any{random.normal(), random.normal()};
  return any * (1 / std::sqrt(any.dot(any)));
}

Vector random_bend(Random& random) {
  // Two draws in one expression would come in an order that depends on the compiler.
  const Vector direction = random_direction(random);
  return direction * random.uniform(0, kLongestBend);
}

/// A part of town with a street grid of its own.
struct District {
  RandomKey key;
  Vector centre;
  Vector along;  ///< The direction of its long streets.
  double block_length;
  double block_depth;
  Vector bend;  ///< How far the whole map is pushed here, which curves the streets.
};

struct Place {
  RandomKey district = 0;  ///< Also changes across the main roads.
  RandomKey block = 0;
  bool open = false;
};

class Town {
 public:
  Town(int size, RandomKey key)
      : side_(static_cast<int>((size + 2) / kDistrictSide) + 2 * kMargin + 1) {
    Random random(key, purpose("main roads"));
    main_road_ = random_direction(random);
    for (int row = 0; row < side_; ++row) {
      for (int column = 0; column < side_; ++column) {
        const RandomKey own = derive_key(key, row, column);
        random = Random(own, purpose("district"));
        const Vector centre{column - kMargin + random.uniform(0.1, 0.9),
                            row - kMargin + random.uniform(0.1, 0.9)};
        districts_.push_back({.key = own,
                              .centre = centre * kDistrictSide,
                              .along = random_direction(random),
                              .block_length = random.uniform(9, 15),
                              .block_depth = random.uniform(6, 9),
                              .bend = random_bend(random)});
      }
    }
    middle_ = bent({size / 2.0, size / 2.0});
  }

  Place at(Cell cell) const {
    const Vector point = bent({static_cast<double>(cell.x), static_cast<double>(cell.y)});
    const District& district = nearest(point);
    const Vector local = point - district.centre;
    const double row = std::floor(local.dot(district.along.turned()) / district.block_depth);
    const double column = std::floor(local.dot(district.along) / district.block_length);
    const auto block_at = [&](double place) {
      return derive_key(district.key, static_cast<std::int32_t>(row),
                        static_cast<std::int64_t>(place));
    };
    RandomKey block = block_at(column);
    block = share_of(block) < kJoinedShare ? block_at(column + 1) : block;

    const Vector from_middle = point - middle_;
    const int quarter = static_cast<int>(from_middle.dot(main_road_) > 0) +
                        2 * static_cast<int>(from_middle.dot(main_road_.turned()) > 0);
    return {district.key + quarter, block, share_of(block) > 1 - kOpenShare};
  }

 private:
  static constexpr int kMargin = 2;  ///< Districts beyond each edge of the map.

  static double share_of(RandomKey key) { return static_cast<double>(key >> 11) * 0x1p-53; }

  const District& district(int column, int row) const {
    return districts_[(row + kMargin) * side_ + column + kMargin];
  }

  /// Blends the bends of the four districts around the point.
  Vector bent(Vector point) const {
    const Vector grid = point * (1 / kDistrictSide);
    const int column = static_cast<int>(grid.x);
    const int row = static_cast<int>(grid.y);
    const auto blend = [](Vector from, Vector to, double part) {
      return from + (to - from) * (part * part * (3 - 2 * part));
    };
    const auto across = [&](int y) {
      return blend(district(column, y).bend, district(column + 1, y).bend, grid.x - column);
    };
    return point + blend(across(row), across(row + 1), grid.y - row);
  }

  const District& nearest(Vector point) const {
    const int column = static_cast<int>(std::floor(point.x / kDistrictSide));
    const int row = static_cast<int>(std::floor(point.y / kDistrictSide));
    const District* best = &district(column, row);
    double shortest = std::numeric_limits<double>::infinity();
    for (int y = row - 1; y <= row + 1; ++y) {
      for (int x = column - 1; x <= column + 1; ++x) {
        const Vector gap = district(x, y).centre - point;
        if (gap.dot(gap) < shortest) {
          shortest = gap.dot(gap);
          best = &district(x, y);
        }
      }
    }
    return *best;
  }

  int side_;
  Vector middle_;
  Vector main_road_;  ///< Two cross at right angles in the middle of the map.
  std::vector<District> districts_;
};

/// Whether the member differs within the square of places whose top left is in `column`.
bool differs(const std::array<std::vector<Place>, 3>& rows, int column, int side,
             RandomKey Place::* member) {
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side; ++x) {
      if (rows[y][column + x].*member != rows[0][column].*member) {
        return true;
      }
    }
  }
  return false;
}

}  // namespace

City City::irregular(int size, std::uint64_t seed) {
  const Town town(size, derive_key(seed, purpose("city")));
  std::array<std::vector<Place>, 3> rows;
  std::vector<Ground> ground;
  for (int y = 0; y < size + 2; ++y) {
    std::rotate(rows.begin(), rows.begin() + 1, rows.end());
    rows.back().clear();
    for (int x = 0; x < size + 2; ++x) {
      rows.back().push_back(town.at({x, y}));
    }
    for (int x = 0; x < size && y >= 2; ++x) {
      const bool avenue = differs(rows, x, 3, &Place::district);
      const bool street = differs(rows, x, 2, &Place::block);
      ground.push_back(avenue || street || rows[0][x].open ? Ground::kRoad : Ground::kBuilding);
    }
  }
  City city(size, size, std::move(ground));
  // The edge of the map cuts off a few ends of streets.
  std::ranges::replace(city.ground_, Ground::kRoad, Ground::kBuilding);
  return city;
}

}  // namespace muster::fire
