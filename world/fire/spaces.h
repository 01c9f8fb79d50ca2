#pragma once

#include "model/scenario/settings.h"
#include "model/spaces.h"

namespace muster::fire {

/// The discrete actions are waiting and the four steps; then longer strides on foot, and otherwise
/// a jump to each fire in sight.
Spaces spaces(const Settings& settings);

}  // namespace muster::fire
