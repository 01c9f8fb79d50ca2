#pragma once

#include "planning/fire/exact/free_model.h"

namespace muster::fire {

/// Brings `values` to those of the policy that `crews` lists, a row for each state, until they are
/// within `residual` of their own backup or rounding stops them. Returns the residual reached.
double evaluate(const Problem& problem, const FreeModel& model,
                std::span<const std::uint32_t> crews, double residual, std::span<double> values);

}  // namespace muster::fire
