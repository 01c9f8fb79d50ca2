#include "planning/fire/street_plan.h"

#include <cmath>

namespace muster::fire {
namespace {

/// The time of a fight, and of some walks between evenly spread fighters.
double usual_horizon(const Physics& physics, std::size_t team) {
  const double spacing =
      std::sqrt(static_cast<double>(physics.city.area()) / static_cast<double>(team));
  return 10 + 5 * spacing / physics.speed;
}

Law law_with_horizon(Settings settings, double horizon) {
  settings.set("fire.discount", 1 - 1 / horizon);
  return Law(settings);
}

}  // namespace

StreetPlan::StreetPlan(const Settings& settings)
    : physics(settings),
      team(settings.count("agents")),
      roads(physics.city),
      horizon(settings.has("fire.horizon") ? settings.number("fire.horizon")
                                           : usual_horizon(physics, team)),
      forecast(law_with_horizon(settings, horizon), team) {}

Key StreetPlan::horizon_key() {
  return {.name = "fire.horizon",
          .help =
              "Steps that dispatcher, claims and hierarchy look ahead; without it, more where "
              "fighters are sparser",
          .low = 2,
          .high = 1e5,
          .shared = true};
}

void suggest_walking(Settings& settings) { settings.suggest("fire.setting", "walking"); }

std::function<void(const Settings&)> requires_walking(std::string policy) {
  return [policy = std::move(policy)](const Settings& settings) {
    require_setting(settings, policy, {"walking"}, "plans walks along the streets");
  };
}

}  // namespace muster::fire
