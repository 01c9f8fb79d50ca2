#pragma once

#include "model/domain.h"

namespace muster::fire {

/// The city, and the cells that an agent sees from each place, for viewer/fire/city.js.
Scenery scenery(const Settings& settings);

}  // namespace muster::fire
