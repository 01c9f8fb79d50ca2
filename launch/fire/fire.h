#pragma once

#include <vector>

#include "launch/command.h"
#include "model/scenario/registry.h"

namespace muster {

void add_fire_domain(Registry& registry);
std::vector<Command> fire_commands();

}  // namespace muster
