#pragma once

#include "model/policy.h"

namespace muster::fire {

PolicySpec decoupled_policy();
PolicySpec collaborative_policy();
PolicySpec constrained_policy();
PolicySpec claims_policy();
PolicySpec hierarchy_policy();
PolicySpec headquarters_policy();
PolicySpec command_post_policy();
PolicySpec nearest_policy();
PolicySpec cbba_policy();
PolicySpec dsa_policy();

}  // namespace muster::fire
