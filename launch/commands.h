#pragma once

#include <vector>

#include "launch/command.h"

namespace muster {

/// Every subcommand, in the order of the help.
std::vector<Command> all_commands(const Registry& registry);

}  // namespace muster
