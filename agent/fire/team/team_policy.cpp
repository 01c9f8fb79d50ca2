#include "agent/fire/team/team_policy.h"

#include <algorithm>

#include "agent/fire/world_view.h"
#include "base/names.h"

namespace muster::fire {
namespace {

/// Whether anyone on the radio may run another policy.
bool is_mixed(const Settings& settings) {
  if (settings.has("coordinator.policy") && settings.text("coordinator.policy") != "none" &&
      settings.text("coordinator.policy") != kCommandPost) {
    return true;
  }
  const auto differs = [&](const Value& squad) {
    const Value* policy = squad.find("policy");
    return settings.has("command") || policy == nullptr ||
           !same_name(policy->text(), settings.text("policy"));
  };
  return settings.has("team") && std::ranges::any_of(settings.at("team").list(), differs);
}

/// Whether there is a fighter or more to each square, and they start all over the city. Where fires
/// start at random later, the search never ends, and a crowd that waits would find them late.
bool is_dense(const Settings& settings) {
  return City::area_of(settings) <= settings.count("agents") * kSquareSide * kSquareSide &&
         !settings.has("fire.stations") && !settings.has("fire.fighters") &&
         settings.text("fire.start") != "fires" && Spread(settings).ignition_rate == 0;
}

}  // namespace

PolicySpec team_spec(const std::string& name, std::string help, Tuning tuning) {
  const auto derive = [](const Settings& settings) {
    return Value::Table{{"fire.mixed_team", is_mixed(settings)},
                        {"fire.dense_team", is_dense(settings)}};
  };
  const auto warning = [name](const Settings& settings) {
    return mute_warning(name, settings, MessageFormat(settings, Physics(settings)).fewest_bytes());
  };
  return {.domain = "fire",
          .name = name,
          .help = std::move(help),
          .keys = TeamModel::keys(tuning),
          .defaults = {{"fire.setting", "walking"}},
          .derive = derive,
          .check = requires_walking(name),
          .warning = warning};
}

}  // namespace muster::fire
