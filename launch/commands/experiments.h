#pragma once

#include <vector>

#include "launch/command.h"
#include "model/scenario/registry.h"

namespace muster {

std::vector<Command> experiment_commands(const Registry& registry);

}  // namespace muster
