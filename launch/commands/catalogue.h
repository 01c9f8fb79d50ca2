#pragma once

#include "launch/command.h"

namespace muster {

Command list_command();
Command show_command();

}  // namespace muster
