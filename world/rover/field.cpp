#include "world/rover/field.h"

#include <cmath>

namespace muster::rover {
namespace {

/// A shorter move has no direction that single precision could tell.
constexpr float kShortestSquared = 1e-30F;

float coordinate(const Config& config, Random& random) {
  return static_cast<float>(random.uniform(0, config.size));
}

}  // namespace

Poi random_poi(const Config& config, Random& random) {
  return {coordinate(config, random), coordinate(config, random),
          static_cast<float>(random.uniform(config.min_value, config.max_value))};
}

Rover random_place(const Config& config, Random& random) {
  return {coordinate(config, random), coordinate(config, random)};
}

Rover starting_rover(const Config& config, Random& random) {
  const Rover place =
      config.scattered ? random_place(config, random) : Rover{config.size / 2, config.size / 2};
  while (true) {
    // A point in the unit disc gives a uniform direction without trigonometry.
    const double x = random.uniform(-1, 1);
    const double y = random.uniform(-1, 1);
    const double length = std::sqrt(x * x + y * y);
    if (length < 1) {
      return {place.x, place.y, static_cast<float>(x / length), static_cast<float>(y / length)};
    }
  }
}

Rover moved(const Config& config, const Rover& rover, Move move) {
  const auto [forward, left] = clamped(move, config.speed);
  const float dx = forward * rover.heading_x - left * rover.heading_y;
  const float dy = forward * rover.heading_y + left * rover.heading_x;
  const float squared = dx * dx + dy * dy;
  if (squared < kShortestSquared) {
    return rover;
  }
  const float length = std::sqrt(squared);
  return {std::clamp(rover.x + dx, 0.0F, config.size), std::clamp(rover.y + dy, 0.0F, config.size),
          dx / length, dy / length};
}

}  // namespace muster::rover
