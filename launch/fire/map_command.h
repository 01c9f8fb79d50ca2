#pragma once

#include "launch/command.h"

namespace muster::fire {

/// `muster map`. The Python package does the work, so that this program needs no more libraries.
Command map_command();

}  // namespace muster::fire
