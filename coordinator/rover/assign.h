#pragma once

#include "model/policy.h"

namespace muster::rover {

PolicySpec assign_policy();

}  // namespace muster::rover
