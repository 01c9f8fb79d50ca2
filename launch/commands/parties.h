#pragma once

#include "launch/command.h"

// The parts of a run, for starting them by hand.
namespace muster {

Command world_command();
Command agent_command();
Command coordinator_command();
Command keys_command();

}  // namespace muster
