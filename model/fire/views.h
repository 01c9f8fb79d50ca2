#pragma once

#include <cmath>
#include <optional>
#include <span>
#include <vector>

#include "model/fire/city.h"

// The fire domain's rows of floats. docs/fire.md describes them for users.
namespace muster::fire {

constexpr int kNoFire = -1;

inline Cell read_cell(const float* row) {
  return {static_cast<int>(row[0]), static_cast<int>(row[1])};
}

inline void write_numbers(std::vector<float>& row, std::initializer_list<int> numbers) {
  for (const int number : numbers) {
    row.push_back(static_cast<float>(number));
  }
}

/// A fire, as part of an observation or of the state.
struct Fire {
  static constexpr std::size_t kFloats = 4;

  Cell cell;
  int intensity = 0;
  int crew = 0;  ///< How many fought it in the last step.

  static Fire read(const float* row) {
    return {read_cell(row), static_cast<int>(row[2]), static_cast<int>(row[3])};
  }
  void write(std::vector<float>& row) const {
    write_numbers(row, {cell.x, cell.y, intensity, crew});
  }
};

/// A fighter, as part of the state.
struct Fighter {
  static constexpr std::size_t kFloats = 4;

  Cell cell;           ///< Always on a street.
  int fire = kNoFire;  ///< The fire that it last fought or started at, until it leaves.
  int fighting = 0;    ///< 1 if it fought in the last step.

  bool operator==(const Fighter&) const = default;

  static Fighter read(const float* row) {
    return {read_cell(row), static_cast<int>(row[2]), static_cast<int>(row[3])};
  }
  void write(std::vector<float>& row) const {
    write_numbers(row, {cell.x, cell.y, fire, fighting});
  }
};

/// What one fighter knows: [x, y, x and y of the fire that it is at or -1], then the fires that it
/// sees, burning or out. In the global setting that is every fire, in the state's order.
class Observation {
 public:
  static constexpr std::size_t kHeader = 4;

  explicit Observation(std::span<const float> row) : row_(row) {}

  Cell here() const { return read_cell(row_.data()); }
  /// The cell of the fire that the fighter is at.
  std::optional<Cell> post() const {
    const Cell cell = read_cell(&row_[2]);
    return cell.x < 0 ? std::nullopt : std::optional(cell);
  }
  /// Where travel is measured from.
  Cell origin() const { return post().value_or(here()); }
  std::size_t fires() const { return (row_.size() - kHeader) / Fire::kFloats; }
  Fire fire(std::size_t number) const {
    return Fire::read(&row_[kHeader + number * Fire::kFloats]);
  }

 private:
  std::span<const float> row_;
};

/// The whole world: [fires, fighters], then each fire, then each fighter. With `fire.fuel`, each
/// fire's remaining fuel follows. New fires are appended, so a fire keeps its number.
class State {
 public:
  static constexpr std::size_t kHeader = 2;
  static constexpr int kLost = -1;  ///< The fuel of a building that has burnt down.

  explicit State(std::span<const float> row) : row_(row) {}

  std::size_t fires() const { return static_cast<std::size_t>(row_[0]); }
  std::size_t fighters() const { return static_cast<std::size_t>(row_[1]); }
  Fire fire(std::size_t number) const {
    return Fire::read(&row_[kHeader + number * Fire::kFloats]);
  }
  Fighter fighter(std::size_t slot) const {
    return Fighter::read(&row_[kHeader + fires() * Fire::kFloats + slot * Fighter::kFloats]);
  }
  /// Where a fighter's travel is measured from: its fire, or else its own cell.
  Cell origin(std::size_t slot) const {
    const Fighter own = fighter(slot);
    return own.fire == kNoFire ? own.cell : fire(own.fire).cell;
  }

  bool has_fuel() const { return row_.size() > fuel_start(); }
  /// Needs `has_fuel`.
  int fuel_left(std::size_t number) const { return static_cast<int>(row_[fuel_start() + number]); }
  bool lost(std::size_t number) const { return has_fuel() && fuel_left(number) == kLost; }

 private:
  std::size_t fuel_start() const {
    return kHeader + fires() * Fire::kFloats + fighters() * Fighter::kFloats;
  }

  std::span<const float> row_;
};

/// An action is [dx, dy] from the fighter to a cell: a fire to fight, or a street to go to. Zeros
/// wait.
constexpr std::size_t kActionSize = 2;

inline void aim(std::span<float> action, Cell here, Cell target) {
  action[0] = static_cast<float>(target.x - here.x);
  action[1] = static_cast<float>(target.y - here.y);
}

/// Writes one fighter's part of a coordinator's action.
inline void order(std::span<float> orders, const State& state, std::size_t slot, Cell target) {
  aim(orders.subspan(slot * kActionSize), state.fighter(slot).cell, target);
}

/// An action's numbers, rounded to whole cells.
inline Cell offset_of(std::span<const float> action) {
  const auto whole = [](float number) {
    return static_cast<int>(number + std::copysign(.5, number));
  };
  return {whole(action[0]), whole(action[1])};
}

}  // namespace muster::fire
