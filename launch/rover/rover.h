#pragma once

#include "model/scenario/registry.h"

namespace muster {

void add_rover_domain(Registry& registry);

}  // namespace muster
