#pragma once

#include "model/fire/law.h"
#include "planning/fire/situation.h"

namespace muster::fire {

/// The thesis's approximation (section 5.2). With a travel cost, a fire's bid for a fighter is its
/// gain less the fare of the nearest one who is still free.
Allocator approximation(const Law& law, std::size_t fighters, double travel_cost);

}  // namespace muster::fire
