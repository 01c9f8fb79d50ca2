#include "launch/rover/rover.h"

#include "agent/rover/policies.h"
#include "base/assets.h"
#include "coordinator/rover/assign.h"
#include "launch/rover/analyze.h"
#include "world/rover/domain.h"

namespace muster {

void add_rover_domain(Registry& registry) {
  DomainSpec domain = rover::domain();
  domain.drawer.script = asset("viewer/rover/drawer.js");
  domain.migrate = [](Settings& settings, std::int64_t /*format*/) {
    // In format 1, `evolve` had only this variant.
    settings.suggest("rover.evolve.keep_parent", true);
    settings.suggest("rover.evolve.biases", true);
  };
  domain.commands = {rover::analyze_command};
  registry.add(domain);
  registry.add(rover::evolve_policy());
  registry.add(rover::ccea_policy());
  registry.add(rover::gradient_policy());
  registry.add(rover::reactive_policy());
  registry.add(rover::assign_policy());
}

}  // namespace muster
