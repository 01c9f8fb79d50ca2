#include "world/rover/sensors.h"

#include "world/rover/kernels.h"

namespace muster::rover {

void read_sensors(const Config& config, Field& field, std::span<float> observations) {
  const float range = config.sensor_range;
  const Metric metric{config.sensor_scale(), range * range};
  for (const std::span<const Spot> block : field.rover_grid.blocks()) {
    Observers observers{.count = block.size()};
    for (std::size_t lane = 0; lane < block.size(); ++lane) {
      const Rover& rover = field.state.rovers[block[lane].id];
      observers.places.set(lane, rover.x, rover.y);
      observers.headings.set(lane, rover.heading_x, rover.heading_y);
      observers.ids[lane] = block[lane].id;
    }
    alignas(64) SensorRows pois;
    alignas(64) SensorRows rovers;
    sense(observers, field.poi_grid.near(block, range), false, metric, pois);
    sense(observers, field.rover_grid.near(block, range), true, metric, rovers);
    for (std::size_t lane = 0; lane < block.size(); ++lane) {
      float* observation = &observations[block[lane].id * kObservationSize];
      std::copy_n(&pois[lane * kQuadrants], kQuadrants, observation);
      std::copy_n(&rovers[lane * kQuadrants], kQuadrants, observation + kQuadrants);
    }
  }
}

}  // namespace muster::rover
