#pragma once

#include "coordinator/fire/exact/free_model.h"

namespace muster::fire {

/// The residual that the evaluation and the search may each leave: half the tolerance in all.
inline double allowance(const Problem& problem, const SolveOptions& options) {
  return options.tolerance * (1 - problem.law.discount()) / 4;
}

/// Brings `values` to those of the policy that `crews` lists, a row for each state, until they are
/// within the allowance of their own backup or rounding stops them. Returns the residual reached.
double evaluate(const Problem& problem, const FreeModel& model,
                std::span<const std::uint32_t> crews, const SolveOptions& options,
                std::span<double> values);

}  // namespace muster::fire
