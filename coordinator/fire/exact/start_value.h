#pragma once

#include <functional>

#include "coordinator/fire/exact/solution.h"

namespace muster::fire {

/// How many states a solution's state stands for, were the fires told apart.
double orderings(const Problem& problem, const Situation& state);

struct Opening {
  bool listed = false;       ///< Whether the intensities are those of `start`, or random.
  bool fires_first = false;  ///< Whether the fires take one step before the first decision.
};

/// The expected discounted damage of a whole trial, from the `value` of each state.
double mean_over_starts(const Solution& solution, Situation start, Opening opening,
                        const std::function<double(const Situation&)>& value);

}  // namespace muster::fire
