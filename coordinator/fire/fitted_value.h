#pragma once

#include "model/policy.h"
#include "planning/fire/situation.h"

namespace muster::fire {

Allocator fitted_value_allocator(const Settings& settings);
PolicySpec fitted_value_policy();

}  // namespace muster::fire
