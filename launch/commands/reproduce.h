#pragma once

#include "launch/command.h"

namespace muster {

Command reproduce_command();

}  // namespace muster
