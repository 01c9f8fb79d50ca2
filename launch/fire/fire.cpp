#include "launch/fire/fire.h"

namespace muster {

void add_fire_domain(Registry& /*registry*/) {}

}  // namespace muster
