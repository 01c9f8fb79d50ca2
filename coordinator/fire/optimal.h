#pragma once

#include "model/policy.h"

namespace muster::fire {

PolicySpec optimal_policy();

}  // namespace muster::fire
