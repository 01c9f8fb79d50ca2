#include "launch/fire/fire.h"

#include "agent/fire/policies.h"
#include "base/assets.h"
#include "coordinator/fire/approx.h"
#include "coordinator/fire/dispatcher.h"
#include "coordinator/fire/fitted_value.h"
#include "coordinator/fire/optimal.h"
#include "launch/fire/facts.h"
#include "launch/fire/map_command.h"
#include "launch/fire/solve_command.h"
#include "world/fire/domain.h"
#include "world/fire/scenery.h"

namespace muster {

void add_fire_domain(Registry& registry) {
  DomainSpec domain = fire::fire_domain();
  domain.drawer.scenery = fire::scenery;
  domain.drawer.script.append(asset("viewer/fire/city.js")).append(asset("viewer/fire/drawer.js"));
  domain.commands = {fire::solve_command, fire::map_command};
  domain.facts = fire::fact_finders();
  registry.add(domain);
  registry.add(fire::same_fire_radio());
  registry.add(fire::decoupled_policy());
  registry.add(fire::collaborative_policy());
  registry.add(fire::constrained_policy());
  registry.add(fire::dispatcher_policy());
  registry.add(fire::claims_policy());
  registry.add(fire::hierarchy_policy());
  registry.add(fire::headquarters_policy());
  registry.add(fire::command_post_policy());
  registry.add(fire::nearest_policy());
  registry.add(fire::cbba_policy());
  registry.add(fire::dsa_policy());
  registry.add(fire::approx_policy());
  registry.add(fire::optimal_policy());
  registry.add(fire::fitted_value_policy());
}

}  // namespace muster
