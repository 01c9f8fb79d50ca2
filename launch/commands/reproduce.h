#pragma once

#include "experiment/reproduce/reproduce.h"
#include "launch/command.h"

namespace muster {

Command reproduce_command(const FactFinders& finders);

}  // namespace muster
