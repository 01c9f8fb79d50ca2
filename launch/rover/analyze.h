#pragma once

#include "launch/command.h"

namespace muster::rover {

Command analyze_command();

}  // namespace muster::rover
