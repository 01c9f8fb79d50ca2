#pragma once

#include <string>
#include <vector>

#include "model/scenario/registry.h"
#include "model/scenario/scenario.h"

namespace muster::test {

/// Muster's own registry and the toy domain.
const Registry& registry();

/// As on the command line: scenario_of("fire", {"agents=7"}).
Scenario scenario_of(const std::string& scenario, const std::vector<std::string>& overrides = {});

/// The message of the InputError that the scenario raises, or "accepted".
std::string refusal_of(const std::string& scenario, const std::vector<std::string>& overrides);

}  // namespace muster::test
