#include "launch/fire/solvers.h"

#include "coordinator/fire/approx.h"

namespace muster {

void add_fire_solvers(Registry& registry) { registry.add(fire::approx_policy()); }

std::vector<Command> solver_commands() { return {}; }

}  // namespace muster
