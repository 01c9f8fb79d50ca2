#pragma once

#include "model/policy.h"

namespace muster::fire {

PolicySpec decoupled_policy();
PolicySpec collaborative_policy();
PolicySpec constrained_policy();
PolicySpec claims_policy();
PolicySpec hierarchy_policy();

}  // namespace muster::fire
