#pragma once

#include <string>
#include <vector>

#include "model/scenario/resolve.h"

// The keys that say who plays: `policy`, `team`, `command`, the fallback and `coordinator.policy`.
namespace muster {

std::vector<Squad> read_squads(const Registry& registry, Settings& settings);

/// Adds the coordinator, if there is one. Agents under a central policy take its orders, and have
/// the fallback as their own policy. The world must be resolved, as it may choose the fallback.
Team complete_team(const Registry& registry, Settings& settings, std::vector<Squad> squads);

/// The words of `coordinator.command`, if there is one.
std::vector<std::string> coordinator_command(const Settings& settings);

}  // namespace muster
