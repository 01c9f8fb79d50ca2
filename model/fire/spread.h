#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "model/fire/city.h"
#include "model/scenario/key.h"

namespace muster::fire {

/// How fires start after the first step, and how they end without a fighter.
struct Spread {
  /// A cell within reach of a fire.
  struct Neighbour {
    Cell offset;
    double exposure = 0;  ///< 1 / distance^2.
  };

  explicit Spread(const Settings& settings);

  /// Whether a site that was seen unburnt may burn later.
  bool adds_fires() const { return chance > 0 || ignition_rate > 0; }

  double chance;  ///< That a fire of the highest intensity lights a site beside it, in one step.
  double reach;
  std::vector<Neighbour> neighbours;  ///< Empty if fires do not spread.
  int fuel;                           ///< 0 is no limit.
  double ignition_rate;
  std::uint32_t ignition_until;  ///< 0 if there is no rate.
};

std::vector<Key> spread_keys();

/// For planners that know only the thesis's problem: rejects spread, fuel, later fires and scouts.
void require_fixed_fires(const Settings& settings, std::string_view planner);

}  // namespace muster::fire
