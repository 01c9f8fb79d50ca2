#include "launch/fire/solvers.h"

#include "coordinator/fire/approx.h"
#include "coordinator/fire/fitted_value.h"
#include "coordinator/fire/optimal.h"
#include "launch/fire/solve_command.h"

namespace muster {

void add_fire_solvers(Registry& registry) {
  registry.add(fire::approx_policy());
  registry.add(fire::optimal_policy());
  registry.add(fire::fitted_value_policy());
}

std::vector<Command> solver_commands() { return {fire::solve_command()}; }

}  // namespace muster
