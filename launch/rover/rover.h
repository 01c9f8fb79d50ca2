#pragma once

#include <vector>

#include "launch/command.h"
#include "model/scenario/registry.h"

namespace muster {

void add_rover_domain(Registry& registry);
std::vector<Command> rover_commands();

}  // namespace muster
