#include "coordinator/fire/approx.h"

#include "coordinator/fire/allocating.h"
#include "planning/fire/approximation.h"

namespace muster::fire {

Allocator approx_allocator(const Settings& settings) {
  return approximation(Law(settings), settings.count("agents"),
                       settings.number("fire.travel.cost"));
}

PolicySpec approx_policy() {
  PolicySpec spec = teleporting_spec(
      "approx", "The coordinator gives each fighter to the fire that gains the most from it");
  spec.build = [](const Settings& settings) {
    return allocating_policy(settings, approx_allocator(settings));
  };
  return spec;
}

}  // namespace muster::fire
