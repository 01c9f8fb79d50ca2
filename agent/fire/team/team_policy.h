#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "agent/fire/team/team_model.h"
#include "model/mind.h"

namespace muster::fire {

/// The `coordinator.policy` that `headquarters` brings.
constexpr std::string_view kCommandPost = "command-post";

/// The registry's entry for a walking team, without its `build`.
PolicySpec team_spec(const std::string& name, std::string help, Tuning tuning);

/// The entry for a team of `Fighter`s.
template <class Fighter, class Model = TeamModel>
PolicySpec team_policy(const std::string& name, std::string help, Tuning tuning) {
  PolicySpec spec = team_spec(name, std::move(help), tuning);
  spec.build = [tuning](const Settings& settings) {
    return mind_per_lane(
        [model = std::make_shared<const Model>(settings, tuning)](const Identity& who) {
          return std::make_unique<Fighter>(*model, who);
        });
  };
  return spec;
}

}  // namespace muster::fire
