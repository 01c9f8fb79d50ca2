#include "launch/fire/fire.h"
#include "launch/muster.h"
#include "launch/pettingzoo/pettingzoo.h"
#include "launch/plugins.h"
#include "launch/python_policies.h"
#include "launch/rover/rover.h"
#include "world/radio/fading.h"
#include "world/radio/models.h"

namespace muster {

Registry builtin_registry() {
  Registry registry;
  registry.add(all_radio());
  registry.add(no_radio());
  registry.add(radius_radio());
  registry.add(line_of_sight_radio());
  registry.add(fading_radio());
  add_rover_domain(registry);
  add_fire_domain(registry);
  add_pettingzoo_domain(registry);
  registry.loaders.push_back(python_loader(outside_python()));
  load_plugins(registry);
  return registry;
}

}  // namespace muster
