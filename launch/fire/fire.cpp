#include "launch/fire/fire.h"

#include "agent/fire/policies.h"
#include "world/fire/domain.h"

namespace muster {

void add_fire_domain(Registry& registry) {
  registry.add(fire::fire_domain());
  registry.add(fire::same_fire_radio());
  registry.add(fire::decoupled_policy());
}

}  // namespace muster
