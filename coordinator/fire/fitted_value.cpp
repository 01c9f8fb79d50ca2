#include "coordinator/fire/fitted_value.h"

#include <fmt/format.h>

#include "coordinator/fire/allocating.h"
#include "coordinator/fire/value_fit.h"
#include "model/fire/spread.h"

namespace muster::fire {

Allocator fitted_value_allocator(const Settings& settings) {
  return fitted_value(Law(settings), settings.count("agents"));
}

PolicySpec fitted_value_policy() {
  PolicySpec spec = teleporting_spec(
      "fitted-value", "The coordinator looks one step ahead on values fitted to exact solutions");
  spec.check = [check_setting = spec.check](const Settings& settings) {
    check_setting(settings);
    require_fixed_fires(settings, "fitted-value");
    for (const char* key : {"fire.travel.cost", "fire.travel.fatigue"}) {
      if (settings.number(key) > 0) {
        settings.reject(key, "fitted-value is trained on free travel; use approx or optimal");
      }
    }
    if (Law(settings).levels() > kMostFittedLevels) {
      settings.reject("fire.ceiling",
                      fmt::format("fitted-value takes at most {} intensities", kMostFittedLevels));
    }
  };
  spec.build = [](const Settings& settings) {
    return allocating_policy(settings, fitted_value_allocator(settings));
  };
  return spec;
}

}  // namespace muster::fire
