#include "world/fire/domain.h"

#include <fmt/format.h>

#include <algorithm>

#include "world/fire/fire_world.h"
#include "world/fire/spaces.h"

namespace muster::fire {
namespace {

/// Whether a coordinator of teleporting fighters gives each an order in every tick.
bool always_ordered(const Settings& settings) {
  const std::string& policy = settings.text("policy");
  return (policy == "approx" || policy == "optimal" || policy == "fitted-value") &&
         !settings.has("faults") && settings.text("on_fault") != "continue";
}

/// Policies are not told the number of fires, so what they remember of them, and of the roads that
/// lead there, is counted here. So is the mail when the whole team meets at the last fire.
std::size_t lane_bytes(const Config& config, bool always_ordered) {
  constexpr std::size_t kMostRemembered = 256;
  constexpr std::size_t kMostRouteBytes = std::size_t{256} << 20;
  constexpr std::size_t kLargestCrowd = 2048;
  const std::size_t crowd = config.physics.sees_all ? 0 : std::min(config.fighters, kLargestCrowd);
  const std::size_t fires = most_fires(config.physics, config.layout.fires);
  const std::size_t told =
      always_ordered && config.spares_ordered ? std::min(fires, kMostFiresUnread) : fires;
  const std::size_t per_fighter = config.physics.sees_all ? told * Fire::kFloats * sizeof(float)
                                                          : std::min(fires, kMostRemembered) * 128;
  const std::size_t routes =
      std::min(std::max(fires, config.fighters) * config.physics.city.area() * 2, kMostRouteBytes);
  return 1024 + (config.physics.walks ? routes : 0) + fires * 64 + crowd * crowd * 48 +
         config.fighters * (64 + per_fighter);
}

const char* travel_model(const Physics& physics) {
  if (physics.walks) {
    return "walking";
  }
  if (physics.travel_cost > 0) {
    return physics.fatigue > 0 ? "cost and fatigue" : "cost";
  }
  return physics.fatigue > 0 ? "fatigue" : "free";
}

/// The street that is nearest to the middle, unless the scenario names one.
Point coordinator_position(const Settings& settings) {
  const City city = City::of(settings);
  const std::string key = "coordinator.position";
  if (settings.has(key)) {
    const Point place{settings.numbers(key)[0], settings.numbers(key)[1]};
    if (place.x < 0 || place.y < 0 || place.x >= city.width() || place.y >= city.height()) {
      settings.reject(
          key, fmt::format("it is outside the city of {} x {} cells", city.width(), city.height()));
    }
    const Cell cell{static_cast<int>(place.x), static_cast<int>(place.y)};
    if (cell.x != place.x || cell.y != place.y) {
      settings.reject(key, "a cell has whole numbers");
    }
    if (city.is_building(cell)) {
      settings.reject(key, "it is a building; name a road");
    }
    return place;
  }
  const Cell cell = city.central_street();
  return {static_cast<double>(cell.x), static_cast<double>(cell.y)};
}

std::vector<std::string> map_warnings(const Settings& settings, const City& city) {
  const std::size_t cut_off = city.cut_off_roads();
  if (cut_off == 0) {
    return {};
  }
  const std::size_t roads = cut_off + city.streets().size();
  return {
      fmt::format("{}: {} of its {} road cells ({:.3g}%) are cut off from the largest connected "
                  "part, and go unused; diagonal steps do not connect",
                  settings.text("fire.map"), cut_off, roads,
                  100.0 * static_cast<double>(cut_off) / static_cast<double>(roads))};
}

std::vector<std::string> more_columns(const Scoring& scoring) {
  if (scoring.damage_discount < 1) {
    return {"undiscounted_damage", "still_burning"};
  }
  return {};
}

Rules build_rules(const Settings& settings) {
  const auto config = std::make_shared<const Config>(settings);
  return {
      .action_size = kActionSize,
      .max_ticks = config->max_steps,
      .lane_bytes = lane_bytes(*config, always_ordered(settings)),
      .setting = settings.text("fire.setting"),
      .make_world = [config](RandomKey key) { return std::make_unique<FireWorld>(*config, key); },
      .conditions = {{"travel", travel_model(config->physics)}},
      .more_columns = more_columns(config->scoring),
      .has_obstacles = true,
      .warnings = map_warnings(settings, config->physics.city)};
}

}  // namespace

DomainSpec fire_domain() {
  return {
      .name = "fire",
      .help = "Fighters put out fires in a city before they do too much damage",
      .agent_noun = "fighter",
      .default_policy = "approx",
      .default_agents = 15,
      .keys = domain_keys(),
      .columns = {"damage", "discounted_damage", "travel_cost", "walking_share", "ignited", "lost"},
      .higher_is_better = false,
      .curve_label = "damage per step",
      .prepare = prepare_domain,
      .build = build_rules,
      .spaces = spaces,
      .coordinator_position = coordinator_position,
      .small_scenario = {"agents=4", "fire.count=3"}};
}

RadioSpec same_fire_radio() {
  return {.name = "same-fire",
          .help = "Fighters who are at the same fire",
          .domain = "fire",
          .reach = Reach::kGroup};
}

}  // namespace muster::fire
