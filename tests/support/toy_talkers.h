#pragma once

#include "model/scenario/registry.h"

namespace muster::test {

/// Adds to the toy domain `parley`, which talks in every round, addresses messages, logs and notes,
/// and `relay`, which does the same as a coordinator on the radio.
void add_toy_talkers(Registry& registry);

}  // namespace muster::test
