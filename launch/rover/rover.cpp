#include "launch/rover/rover.h"

namespace muster {

void add_rover_domain(Registry& /*registry*/) {}

std::vector<Command> rover_commands() { return {}; }

}  // namespace muster
