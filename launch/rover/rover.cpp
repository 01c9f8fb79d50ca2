#include "launch/rover/rover.h"

#include "agent/rover/policies.h"
#include "coordinator/rover/assign.h"
#include "launch/rover/analyze.h"
#include "world/rover/domain.h"

namespace muster {

void add_rover_domain(Registry& registry) {
  registry.add(rover::domain());
  registry.add(rover::evolve_policy());
  registry.add(rover::gradient_policy());
  registry.add(rover::reactive_policy());
  registry.add(rover::assign_policy());
}

std::vector<Command> rover_commands() { return {rover::analyze_command()}; }

}  // namespace muster
