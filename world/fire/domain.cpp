#include "world/fire/domain.h"

#include <algorithm>

#include "world/fire/fire_world.h"

namespace muster::fire {
namespace {

/// Policies are not told the number of fires, so what they remember of them, and of the roads that
/// lead there, is counted here. So is the mail when the whole team meets at the last fire.
std::size_t lane_bytes(const Stage& stage) {
  constexpr std::size_t kMostRemembered = 256;
  constexpr std::size_t kMostRouteBytes = std::size_t{256} << 20;
  constexpr std::size_t kLargestCrowd = 2048;
  const std::size_t crowd = stage.physics.sees_all ? 0 : std::min(stage.fighters, kLargestCrowd);
  const std::size_t fires = stage.layout.fires;
  const std::size_t per_fighter = stage.physics.sees_all ? fires * Fire::kFloats * sizeof(float)
                                                         : std::min(fires, kMostRemembered) * 128;
  const std::size_t routes = std::min(fires * stage.physics.city.area() * 2, kMostRouteBytes);
  return 1024 + (stage.physics.walks ? routes : 0) + fires * 64 + crowd * crowd * 48 +
         stage.fighters * (64 + per_fighter);
}

Rules build_rules(const Settings& settings) {
  const auto stage = std::make_shared<const Stage>(settings);
  return {
      .action_size = kActionSize,
      .max_ticks = stage->max_steps,
      .lane_bytes = lane_bytes(*stage),
      .setting = settings.text("fire.setting"),
      .make_world = [stage](RandomKey key) { return std::make_unique<FireWorld>(*stage, key); }};
}

}  // namespace

DomainSpec fire_domain() {
  return {.name = "fire",
          .help = "Fighters put out fires in a city before they do too much damage",
          .agent_noun = "fighter",
          .default_policy = "approx",
          .default_agents = 15,
          .keys = domain_keys(),
          .columns = {"damage", "discounted_damage", "travel_cost", "walking_share"},
          .higher_is_better = false,
          .curve_label = "damage per step",
          .prepare = prepare_domain,
          .build = build_rules};
}

RadioSpec same_fire_radio() {
  return {.name = "same-fire",
          .help = "Fighters who are at the same fire",
          .domain = "fire",
          .reach = Reach::kGroup};
}

}  // namespace muster::fire
