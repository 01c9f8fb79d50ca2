#pragma once

#include "launch/processes/child.h"

namespace muster {

/// The words that start this program again.
const Words& own_program();
void set_own_program(Words words);

std::string own_host_name();

}  // namespace muster
