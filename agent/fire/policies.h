#pragma once

#include "model/policy.h"

namespace muster::fire {

PolicySpec decoupled_policy();

}  // namespace muster::fire
