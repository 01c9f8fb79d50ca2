#include "model/fire/physics.h"

#include <fmt/format.h>

#include <algorithm>

namespace muster::fire {

Physics::Physics(const Settings& settings)
    : city(City::of(settings)),
      law(settings),
      vision(settings, static_cast<int>(law.levels())),
      sees_all(settings.text("fire.setting") == "global"),
      walks(settings.text("fire.setting") == "walking"),
      speed(static_cast<int>(settings.integer("fire.speed"))),
      travel_cost(settings.number("fire.travel.cost")),
      fatigue(settings.number("fire.travel.fatigue")) {}

void require_setting(const Settings& settings, std::string_view policy,
                     std::initializer_list<std::string_view> allowed, std::string_view because) {
  if (std::ranges::find(allowed, settings.text("fire.setting")) == allowed.end()) {
    settings.reject("fire.setting", fmt::format("the policy {} {}, so it needs \"{}\"", policy,
                                                because, *allowed.begin()));
  }
}

}  // namespace muster::fire
