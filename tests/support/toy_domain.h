#pragma once

#include "model/scenario/registry.h"

namespace muster::test {

/// A third domain, which the product has never heard of: ants on a line walk to a sugar cube that
/// only the nearest ones can smell. Its policies are `wander`, which gossips, learns and can be
/// told to misbehave, and `herd`, which is central.
void add_toy_domain(Registry& registry);

}  // namespace muster::test
