#pragma once

#include "coordinator/fire/exact/free_model.h"

namespace muster::fire {

/// One sweep of the Bellman operator, by branch and bound. Replaces each state's row of `crews`
/// unless no action's expected next value is lower by more than `slack`. Returns each state's
/// backed-up value under its new crews. Progress runs from 0 to 1.
std::vector<double> improve(const FreeModel& model, std::span<const double> values, double slack,
                            const SolveOptions& options, std::span<std::uint32_t> crews);

}  // namespace muster::fire
