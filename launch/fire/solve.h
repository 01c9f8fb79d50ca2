#pragma once

#include <string>
#include <vector>

#include "base/value.h"
#include "model/scenario/scenario.h"

namespace muster::fire {

struct SolveRequest {
  std::string compare;        ///< One of `comparable_policies()`, or empty.
  std::size_t listed = 1000;  ///< The most states that `compare.differences` lists.
  std::string save;           ///< A new file for the solution, or empty.
  double tolerance = 1e-6;
  std::size_t threads = 0;  ///< 0 uses every core.
};

std::vector<std::string> comparable_policies();

/// Solves a fire scenario exactly, whatever its policy, and returns what `muster solve --json`
/// prints; docs/solver.md lists the fields. Long solves show their progress on standard error.
/// Throws InputError, before the work, for what cannot be solved or saved.
Value solve(const Scenario& scenario, const SolveRequest& request = {});

}  // namespace muster::fire
