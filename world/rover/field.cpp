#include "world/rover/field.h"

#include <cmath>

namespace muster::rover {
namespace {

float coordinate(const Config& config, Random& random) {
  return static_cast<float>(random.uniform(0, config.size));
}

float shortest_reach(const Config& config, Layout layout) {
  // Cells would mix the trials up.
  return layout == Layout::kOneTrial ? std::min(config.observation_radius, config.sensor_range)
                                     : kFar;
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

Field::Field(const Config& config, Layout layout)
    : kernels(best_kernels(layout)),
      trials(layout == Layout::kOneTrial ? 1 : kBlock),
      state{std::vector<Rover>(config.rovers * trials), std::vector<Poi>(config.pois * trials)},
      down(state.rovers.size()),
      rover_grid(shortest_reach(config, layout)),
      poi_grid(shortest_reach(config, layout)) {}

void Field::read_sensors(const Config& config, std::span<float> observations) {
  const float range = config.sensor_range;
  const Spots& rovers = rover_grid.spots();
  for (const Block block : rover_grid.blocks()) {
    kernels.sense(rovers, block, poi_grid.near(rovers, block, range),
                  rover_grid.near(rovers, block, range), {config.sensor_scale(), range * range},
                  observations.data());
  }
}

}  // namespace muster::rover
