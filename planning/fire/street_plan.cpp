#include "planning/fire/street_plan.h"

#include <cmath>

namespace muster::fire {
namespace {

Law law_with_horizon(Settings settings, double horizon) {
  settings.set("fire.discount", 1 - 1 / horizon);
  return Law(settings);
}

}  // namespace

StreetPlan::StreetPlan(const Settings& settings, double haste)
    : physics(settings),
      team(settings.count("agents")),
      roads(physics.city, team),
      spacing(std::sqrt(static_cast<double>(physics.city.area()) / static_cast<double>(team)) /
              physics.speed),
      horizon(settings.has("fire.horizon")
                  ? settings.number("fire.horizon")
                  : (3 + 1.5 * spacing) * (physics.spread.chance > 0 ? haste : 1)),
      forecast(law_with_horizon(settings, horizon), team) {}

Key StreetPlan::horizon_key() {
  return {.name = "fire.horizon",
          .help =
              "Steps that dispatcher and the walking teams look ahead; without it, more where "
              "fighters are sparser",
          .low = 2,
          .high = 1e5,
          .shared = true};
}

std::function<void(const Settings&)> requires_walking(std::string policy) {
  return [policy = std::move(policy)](const Settings& settings) {
    require_setting(settings, policy, {"walking"}, "plans walks along the streets");
  };
}

}  // namespace muster::fire
