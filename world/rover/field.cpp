#include "world/rover/field.h"

#include <cmath>

namespace muster::rover {
namespace {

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

}  // namespace muster::rover
