#pragma once

#include "launch/command.h"

namespace muster {

Command sweep_command();
Command merge_command();

}  // namespace muster
