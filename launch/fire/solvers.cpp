#include "launch/fire/solvers.h"

namespace muster {

void add_fire_solvers(Registry& /*registry*/) {}

std::vector<Command> solver_commands() { return {}; }

}  // namespace muster
