#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

// What the floats of the rover domain's observations, actions and states mean.
namespace muster::rover {

/// In the order front left, back left, back right, front right.
constexpr std::size_t kQuadrants = 4;
constexpr std::size_t kObservationSize = 2 * kQuadrants;
constexpr std::size_t kActionSize = 2;

/// An observation: for each quadrant the POI sensor, and then for each the rover sensor.
class Readings {
 public:
  explicit Readings(std::span<const float> row) : row_(row) {}
  float pois(std::size_t quadrant) const { return row_[quadrant]; }
  float rovers(std::size_t quadrant) const { return row_[kQuadrants + quadrant]; }

 private:
  std::span<const float> row_;
};

/// An action: a move in the rover's own frame. The world clamps each part to +-`rover.speed`.
struct Move {
  float forward = 0;
  float left = 0;

  void write(std::span<float> action) const {
    action[0] = forward;
    action[1] = left;
  }
};

/// The direction of each quadrant's middle, not normalized.
constexpr std::array<Move, kQuadrants> kQuadrantMiddles{{{1, 1}, {-1, 1}, {-1, -1}, {1, -1}}};

/// The world is the square from (0, 0) to (size, size). Left of a heading (1, 0) is (0, 1).
struct Rover {
  float x = 0;
  float y = 0;
  float heading_x = 1;  ///< The heading is a unit vector, or zero while the rover is down.
  float heading_y = 0;

  bool down() const { return heading_x == 0 && heading_y == 0; }
  bool operator==(const Rover&) const = default;
};

/// A point of interest.
struct Poi {
  float x = 0;
  float y = 0;
  float value = 0;

  bool operator==(const Poi&) const = default;
};

/// The whole state. Its row holds the number of rovers, the number of POIs, then each rover's four
/// numbers and each POI's three.
struct State {
  std::vector<Rover> rovers;
  std::vector<Poi> pois;

  static State from_row(std::span<const float> row);
  void append_to(std::vector<float>& row) const;
};

}  // namespace muster::rover
