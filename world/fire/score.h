#pragma once

#include <vector>

#include "model/fire/scoring.h"

namespace muster::fire {

/// A trial's damage so far.
struct Score {
  /// Counts one step, and returns what it adds to `damage`.
  double add(const Scoring& scoring, double fire_damage, double cells_teleported) {
    const double travel = scoring.travel_charge * cells_teleported;
    const double step_damage = weight * (fire_damage + travel);
    damage += step_damage;
    undiscounted_damage += fire_damage + travel;
    travel_cost += weight * travel;
    discounted_damage += planning_weight * (fire_damage + travel);
    curve.push_back(static_cast<float>(fire_damage + travel));
    weight *= scoring.damage_discount;
    planning_weight *= scoring.planning_discount;
    return step_damage;
  }

  double damage = 0;
  double discounted_damage = 0;
  double undiscounted_damage = 0;
  double travel_cost = 0;
  std::vector<float> curve;    ///< Each step's damage, undiscounted.
  double weight = 1;           ///< Of the next step in `damage`,
  double planning_weight = 1;  ///< and in `discounted_damage`.
};

}  // namespace muster::fire
