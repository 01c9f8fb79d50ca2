#include "launch/rover/analysis.h"

#include "tests/rover/support.h"

namespace muster::rover {
namespace {

Value analysis_of(const Words& words) { return analyze(scenario_with(words), 4000, 1); }

double mean_of(const Value& analysis, const std::string& measure) {
  return analysis.find(measure)->find("mean")->number();
}

TEST(Analysis, GAndDAreFactoredAndDIsFarMoreSensitive) {
  for (const Words& words :
       std::vector<Words>{{}, {"rover.coupling=2", "rover.observation_radius=15"}}) {
    const Value global = analysis_of(words + Words{"rover.reward=G"});
    const Value difference = analysis_of(words);
    EXPECT_EQ(mean_of(global, "factoredness"), 1);
    EXPECT_EQ(mean_of(difference, "factoredness"), 1);
    EXPECT_GT(mean_of(difference, "ties"), 0.05);
    EXPECT_DOUBLE_EQ(mean_of(difference, "factoredness_with_ties"),
                     1 - mean_of(difference, "ties"));
    EXPECT_GT(mean_of(difference, "sensitivity"), 3 * mean_of(global, "sensitivity"));
  }
}

TEST(Analysis, PIsLessFactoredAndInfinitelySensitive) {
  const Value analysis = analysis_of({"rover.reward=P"});
  EXPECT_GT(mean_of(analysis, "factoredness"), 0.55);
  EXPECT_LT(mean_of(analysis, "factoredness"), 0.9);
  EXPECT_TRUE(analysis.find("sensitivity")->find("infinite")->flag());
  EXPECT_EQ(mean_of(analysis, "infinite_ratios"), 1);
}

TEST(Analysis, ASmallRadiusTradesFactorednessForSensitivity) {
  const Value limited = analysis_of({"radio.model=radius", "radio.range=4"});
  EXPECT_LT(mean_of(limited, "factoredness"), 0.9);
  EXPECT_GT(mean_of(limited, "sensitivity"), mean_of(analysis_of({}), "sensitivity"));
}

TEST(Analysis, IntervalsCoverTheKnownValuesOfRandomRewards) {
  constexpr int kRuns = 200;
  std::map<std::string, int> covered;
  for (int seed = 0; seed < kRuns; ++seed) {
    const Value analysis = analyze(
        scenario_with({"rover.reward=random", "agents=2", "seed=" + std::to_string(seed)}), 300, 1);
    for (const auto& [measure, truth] :
         {std::pair{"factoredness", 0.5}, {"sensitivity", 1.0}, {"median_ratio", 1.0}}) {
      const Value::List& ends = analysis.find(measure)->find("ci95")->list();
      covered[measure] += ends[0].number() <= truth && truth <= ends[1].number() ? 1 : 0;
    }
  }
  for (const auto& [measure, count] : covered) {
    EXPECT_NEAR(count, 0.95 * kRuns, 9) << measure;
  }
}

TEST(Analysis, WhereNothingMattersNothingIsClaimed) {
  const Value analysis = analysis_of({"rover.size=1"});
  EXPECT_EQ(mean_of(analysis, "ties"), 1);
  EXPECT_TRUE(std::isnan(mean_of(analysis, "factoredness")));
  EXPECT_TRUE(std::isnan(mean_of(analysis, "sensitivity")));
}

TEST(Analysis, ThreadsDoNotMatter) {
  const Scenario scenario = scenario_with({"radio.loss=0.5", "agents=5"});
  EXPECT_EQ(to_json(analyze(scenario, 500, 1)), to_json(analyze(scenario, 500, 3)));
}

}  // namespace
}  // namespace muster::rover
