#pragma once

#include "model/scenario/scenario.h"
#include "results/storage/summary.h"

namespace muster {

/// What a result says about the scenario that it came from.
Conditions conditions_of(const Scenario& scenario);

}  // namespace muster
