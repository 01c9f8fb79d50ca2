#pragma once

#include "model/scenario/settings.h"
#include "model/spaces.h"

namespace muster::rover {

/// The discrete actions are standing still, and a full move in each of eight directions.
Spaces spaces(const Settings& settings);

}  // namespace muster::rover
