#pragma once

#include <functional>
#include <string>
#include <vector>

#include "model/fire/law.h"
#include "planning/fire/situation.h"

namespace muster::fire {

/// One MDP.
struct Problem {
  Law law;
  std::size_t fires = 0;
  std::size_t fighters = 0;
  double travel_cost = 0;
  std::vector<Cell> places;  ///< Of the fires. They count only with a travel cost.

  bool travels() const { return travel_cost > 0; }
  /// Equal for equal problems.
  std::string fingerprint() const;
  /// The part of that which leaves out the fires.
  std::string rules_fingerprint() const;
  /// What rounding may add to one Bellman backup of values up to `largest_value`.
  double rounding(double largest_value) const;
};

/// The problem that the situation is a state of.
Problem problem_of(const Law& law, double travel_cost, const Situation& situation);

struct SolveOptions {
  double tolerance = 1e-6;  ///< On the error of every value.
  std::size_t threads = 0;  ///< 0 uses every core. The result does not depend on it.
  /// Gets an estimate of the share that is done. Threads call it at once. Optional.
  std::function<void(double share)> progress;

  /// How many threads to start for this much work, of which each should get `worthwhile`.
  std::size_t threads_for(std::size_t work, std::size_t worthwhile) const;
  void report(double share) const {
    if (progress) {
      progress(share);
    }
  }
};

}  // namespace muster::fire
