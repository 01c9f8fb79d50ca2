#include "model/fire/physics.h"

#include <fmt/format.h>

#include <algorithm>

namespace muster::fire {

Physics::Physics(const Settings& settings)
    : city(City::of(settings)),
      law(settings),
      spread(settings),
      vision(settings, static_cast<int>(law.levels())),
      sees_all(settings.text("fire.setting") == "global"),
      walks(settings.text("fire.setting") == "walking"),
      speed(static_cast<int>(settings.integer("fire.speed"))),
      travel_cost(settings.number("fire.travel.cost")),
      fatigue(settings.number("fire.travel.fatigue")),
      scouts(settings.count("fire.scouts")),
      scout_speed(static_cast<int>(settings.integer("fire.scout.speed"))),
      scout_vision(Vision::of_scout(settings, vision.top_intensity)) {}

std::size_t most_fires(const Physics& physics, std::size_t first) {
  const Spread& spread = physics.spread;
  const std::size_t sites = physics.city.sites().size();
  // A Poisson number passes twice its mean plus 64 with a chance below 1e-30.
  const double mean = spread.ignition_rate * spread.ignition_until;
  const std::size_t later = mean > 0 ? static_cast<std::size_t>(2 * mean) + 64 : 0;
  return first + (spread.chance > 0 ? sites : std::min(later, sites));
}

void require_setting(const Settings& settings, std::string_view policy,
                     std::initializer_list<std::string_view> allowed, std::string_view because) {
  if (std::ranges::find(allowed, settings.text("fire.setting")) == allowed.end()) {
    settings.reject("fire.setting", fmt::format("the policy {} {}, so it needs \"{}\"", policy,
                                                because, *allowed.begin()));
  }
}

}  // namespace muster::fire
