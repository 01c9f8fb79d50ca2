#include "tests/support/scenarios.h"

#include "base/error.h"
#include "launch/muster.h"
#include "model/scenario/scenario_file.h"
#include "tests/support/toy_domain.h"

namespace muster::test {

const Registry& registry() {
  static const Registry with_toy = [] {
    Registry registry = builtin_registry();
    add_toy_domain(registry);
    return registry;
  }();
  return with_toy;
}

Scenario scenario_of(const std::string& scenario, const std::vector<std::string>& overrides) {
  const std::string toy = MUSTER_SOURCE_DIR "/tests/support/toy.toml";
  return {registry(), read_scenario(scenario == "toy" ? toy : scenario, overrides)};
}

std::string refusal_of(const std::string& scenario, const std::vector<std::string>& overrides) {
  try {
    scenario_of(scenario, overrides);
  } catch (const InputError& error) {
    return error.what();
  }
  return "accepted";
}

}  // namespace muster::test
