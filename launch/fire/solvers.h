#pragma once

#include <vector>

#include "launch/command.h"
#include "model/registry.h"

namespace muster {

void add_fire_solvers(Registry& registry);
std::vector<Command> solver_commands();

}  // namespace muster
