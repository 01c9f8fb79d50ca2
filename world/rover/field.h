#pragma once

#include "model/radio.h"
#include "model/random.h"
#include "world/rover/config.h"
#include "world/rover/grid.h"
#include "world/rover/kernels.h"

namespace muster::rover {

Poi random_poi(const Config& config, Random& random);
/// A rover anywhere in the world.
Rover random_place(const Config& config, Random& random);
/// A rover where `rover.start` puts it, with a random heading.
Rover starting_rover(const Config& config, Random& random);

/// A state, with the grids that sensors and rewards search.
struct Field {
  explicit Field(const Config& config, Layout layout = Layout::kOneTrial);

  Point position(std::size_t rover) const { return {state.rovers[rover].x, state.rovers[rover].y}; }

  /// Call these after a change of the state or of who is down.
  void index_rovers() {
    rover_grid.place(state.rovers, down);
    anyone_down = std::ranges::count(down, 1) > 0;
  }
  void index_pois() { poi_grid.place(state.pois); }

  void drive(const Config& config, std::span<const float> actions) {
    rover_grid.move([&](Spots& rovers) {
      kernels.drive(rovers, actions.data(), config.speed, config.size, state.rovers.data());
    });
  }
  /// Writes each rover's observation, without noise, one after the other.
  void read_sensors(const Config& config, std::span<float> observations);

  const Kernels& kernels;
  /// Spot k belongs to trial k % `trials`.
  std::size_t trials;
  State state;
  /// A rover that is down observes no POI, is not sensed, and has no part in any reward.
  std::vector<std::uint8_t> down;
  bool anyone_down = false;
  Grid rover_grid;
  Grid poi_grid;
};

}  // namespace muster::rover
