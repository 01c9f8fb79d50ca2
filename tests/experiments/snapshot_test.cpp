#include <gmock/gmock.h>

#include "experiment/in_process.h"
#include "model/scenario/scenario_file.h"
#include "results/storage/plan.h"
#include "tests/support/scenarios.h"

namespace muster {
namespace {

// scenario.toml turns every derived default into an explicit key.
TEST(SnapshotTest, EveryPolicyRunsTheSameFromItsResolvedKeys) {
  for (const PolicySpec& policy : test::registry().policies) {
    if (policy.on_radio || test::registry().domain(policy.domain).program) {
      continue;
    }
    const Scenario first =
        test::scenario_of(policy.domain, {"policy=" + policy.name, "agents=3", "trials=1"});
    const Scenario again(test::registry(), parse_scenario(first.settings.to_toml(), "resolved"));
    EXPECT_EQ(plan_cell(first).identity, plan_cell(again).identity) << policy.name;
    EXPECT_TRUE(run_all_trials(first) == run_all_trials(again)) << policy.name;
  }
}

}  // namespace
}  // namespace muster
