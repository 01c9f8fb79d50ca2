#pragma once

#include "launch/command.h"

namespace muster {

Command tune_command();

}  // namespace muster
