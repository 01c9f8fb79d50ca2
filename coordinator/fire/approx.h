#pragma once

#include "model/policy.h"
#include "planning/fire/situation.h"

namespace muster::fire {

Allocator approx_allocator(const Settings& settings);
PolicySpec approx_policy();

}  // namespace muster::fire
