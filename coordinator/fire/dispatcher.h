#pragma once

#include "model/policy.h"

namespace muster::fire {

PolicySpec dispatcher_policy();

}  // namespace muster::fire
