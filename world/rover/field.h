#pragma once

#include "model/radio.h"
#include "model/random.h"
#include "world/rover/config.h"
#include "world/rover/grid.h"

namespace muster::rover {

Poi random_poi(const Config& config, Random& random);
/// A rover anywhere in the world.
Rover random_place(const Config& config, Random& random);
/// A rover where `rover.start` puts it, with a random heading.
Rover starting_rover(const Config& config, Random& random);

/// A state, with the grids that sensors and rewards search.
struct Field {
  explicit Field(const Config& config)
      : down(config.rovers),
        rover_grid(std::min(config.observation_radius, config.sensor_range)),
        poi_grid(std::min(config.observation_radius, config.sensor_range)) {}
  Field(const Field&) = delete;  // The grids point into themselves.

  Point position(std::size_t rover) const { return {state.rovers[rover].x, state.rovers[rover].y}; }

  /// Call these after a change of the state or of who is down.
  void index_rovers() { rover_grid.place(state.rovers, down); }
  void index_pois() { poi_grid.place(state.pois); }

  State state;
  /// A rover that is down observes no POI, is not sensed, and has no part in any reward.
  std::vector<std::uint8_t> down;
  Grid rover_grid;
  Grid poi_grid;
};

}  // namespace muster::rover
