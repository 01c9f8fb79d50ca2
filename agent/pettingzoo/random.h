#pragma once

#include "model/policy.h"

namespace muster::pettingzoo {

PolicySpec random_policy();

}  // namespace muster::pettingzoo
