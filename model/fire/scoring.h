#pragma once

#include <vector>

#include "model/scenario/key.h"
#include "model/scenario/settings.h"

namespace muster::fire {

/// How a trial's damage is added up, and what agents are paid.
struct Scoring {
  explicit Scoring(const Settings& settings);

  double damage_discount;
  double planning_discount;
  double travel_charge;  ///< Damage for each cell teleported.
  bool difference_reward;
};

std::vector<Key> scoring_keys();

}  // namespace muster::fire
