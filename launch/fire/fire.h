#pragma once

#include "model/scenario/registry.h"

namespace muster {

void add_fire_domain(Registry& registry);

}  // namespace muster
