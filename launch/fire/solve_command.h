#pragma once

#include "launch/command.h"

namespace muster::fire {

Command solve_command();

}  // namespace muster::fire
