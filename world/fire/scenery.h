#pragma once

#include <span>

#include "model/radio.h"
#include "model/scenario/settings.h"

namespace muster::fire {

/// The city, and the view from each visited cell, for viewer/fire/.
Value scenery(const Settings& settings, std::span<const Point> visited);

}  // namespace muster::fire
