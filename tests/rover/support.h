#pragma once

#include <gmock/gmock.h>

#include <cmath>
#include <string>
#include <vector>

#include "bench/rover_plain.h"
#include "experiment/in_process.h"
#include "tests/support/scenarios.h"
#include "world/rover/field.h"

namespace muster::rover {

using Words = std::vector<std::string>;

inline Words operator+(Words first, const Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

inline Scenario scenario_with(const Words& overrides) {
  return test::scenario_of("rover", overrides);
}

inline std::vector<TrialResult> results_of(const Words& overrides) {
  return run_all_trials(scenario_with(overrides), 0, 1);
}

inline double score_of(const Words& overrides) {
  const std::vector<TrialResult> results = results_of(overrides);
  double total = 0;
  for (const TrialResult& result : results) {
    total += result.values[0];
  }
  return total / static_cast<double>(results.size());
}

inline void set_state(Field& field, State state) {
  field.state = std::move(state);
  field.index_rovers();
  field.index_pois();
}

inline State random_state(const Config& config, Random& random) {
  State state;
  for (std::size_t id = 0; id < config.rovers; ++id) {
    const Rover place = random_place(config, random);
    const Rover facing = starting_rover(config, random);
    state.rovers.push_back({place.x, place.y, facing.heading_x, facing.heading_y});
  }
  for (std::size_t id = 0; id < config.pois; ++id) {
    state.pois.push_back(random_poi(config, random));
  }
  return state;
}

inline plain::Rover to_plain(const Rover& rover) {
  return {rover.x, rover.y, std::atan2(double{rover.heading_y}, double{rover.heading_x})};
}

inline plain::Poi to_plain(const Poi& poi) { return {poi.x, poi.y, poi.value}; }

template <class Item>
auto to_plain(const std::vector<Item>& items) {
  std::vector<decltype(to_plain(Item()))> converted(items.size());
  std::ranges::transform(items, converted.begin(), [](const Item& item) { return to_plain(item); });
  return converted;
}

}  // namespace muster::rover
