#pragma once

#include "model/scenario/registry.h"

namespace muster {

/// Adds what the libraries in $MUSTER_PLUGINS register. Throws InputError if one cannot load.
void load_plugins(Registry& registry);

}  // namespace muster
