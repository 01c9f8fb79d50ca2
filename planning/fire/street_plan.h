#pragma once

#include <functional>

#include "model/fire/physics.h"
#include "planning/fire/forecast.h"
#include "planning/fire/roads.h"

namespace muster::fire {

/// What `dispatcher` and the walking teams plan with. All minds of a process share one.
struct StreetPlan {
  /// Where fires spread, the default horizon is `haste` times the usual one.
  explicit StreetPlan(const Settings& settings, double haste = 1);

  static Key horizon_key();

  /// A weight for a fire's gains. The forecast does not count that a small fire soon frees its
  /// fighters for the next. That matters only where fires spread.
  double priority(int intensity) const {
    const double share = intensity / static_cast<double>(physics.law.levels());
    return physics.spread.chance > 0 ? 1.5 - share : 1;
  }

  Physics physics;
  std::size_t team;
  Roads roads;
  double spacing;     ///< Steps between neighbours, if the fighters were spread evenly.
  double horizon;     ///< In steps: about when someone else would come to a fire that is left.
  Forecast forecast;  ///< It discounts by the horizon, not by `fire.discount`.
};

/// The `check` of a walking policy.
std::function<void(const Settings&)> requires_walking(std::string policy);

}  // namespace muster::fire
