#include <gmock/gmock.h>

#include <cmath>

#include "launch/fire/solve.h"
#include "planning/fire/approximation.h"
#include "planning/fire/utility.h"
#include "tests/support/scenarios.h"

namespace muster::fire {
namespace {

using Words = std::vector<std::string>;
using test::refusal_of;
using test::scenario_of;
using testing::ElementsAre;
using testing::HasSubstr;

Law law_of(const Words& overrides = {}) { return Law(scenario_of("fire", overrides).settings); }

double regret_percent(const Words& overrides, const std::string& policy) {
  return solve(scenario_of("fire", overrides),
               {.compare = policy, .listed = 0, .threads = 1})["compare"]["regret_percent"]
      .number();
}

TEST(Law, FollowsItsFormula) {
  const Law law = law_of({"fire.law=stubborn"});
  for (const double fighters : {0.0, 0.25, 1.0, 2.6, 7.0, 100'000.0}) {
    EXPECT_NEAR(law.drop_chance(2, fighters), 0.75 * (1 - std::pow(0.7, fighters)), 1e-15);
  }
  EXPECT_DOUBLE_EQ(law.change(3, 1).grow, (1 - 0.7 * 0.3) * 0.6);
  EXPECT_EQ(law.change(0, 3).stay, 1);
  EXPECT_EQ(law_of({"fire.falloff=0"}).drop_chance(1, 0.5), 0.85);
  EXPECT_EQ(law_of({"fire.falloff=0"}).drop_chance(1, 0), 0);
}

TEST(Law, TakesListsOfAnyCommonLength) {
  const Law law =
      law_of({"fire.ceiling=[0.9,0.5]", "fire.growth=[0.2,0.2]", "fire.falloff=[0,0.5]"});
  EXPECT_EQ(law.drop_chance(2, 1), 0.25);
  EXPECT_EQ(law.levels(), 2U);
  EXPECT_EQ(law.damage(2), 2);
  EXPECT_EQ(law.growth_chance(2), 0);
  EXPECT_THAT(refusal_of("fire", {"fire.ceiling=[0.9,0.5]"}), HasSubstr("fire.growth"));
  EXPECT_THAT(refusal_of("fire", {"fire.damage=[]"}), HasSubstr("from 1 to 255"));
}

TEST(Approx, UtilityIsTheDamageOfAFireThatKeepsItsCrew) {
  const Utility utility(law_of(), 3);
  EXPECT_NEAR(utility.damage(4, 0), 4 / (1 - 0.9), 1e-12);
  for (const int intensity : {1, 2, 3, 4}) {
    const Words alone{"agents=3", "fire.intensities=[" + std::to_string(intensity) + "]"};
    EXPECT_NEAR(utility.damage(intensity, 3), solve(scenario_of("fire", alone))["value"].number(),
                1e-6);
  }
}

TEST(Approx, GivesTheThesisAllocationsUnderStubborn) {
  const Utility utility(law_of({"fire.law=stubborn"}), 7);
  const auto allocate = [&](const std::vector<std::uint8_t>& intensities) {
    return allocate_greedily(utility, intensities, 7);
  };
  EXPECT_THAT(allocate({2, 3, 4, 4}), ElementsAre(3, 3, 1, 0));
  EXPECT_THAT(allocate({2, 2, 4, 4}), ElementsAre(3, 3, 1, 0));
  EXPECT_THAT(allocate({2, 1, 4, 2}), ElementsAre(3, 2, 0, 2));
  EXPECT_THAT(allocate({1, 1, 4, 2}), ElementsAre(2, 2, 0, 3));
  EXPECT_THAT(allocate({2, 4, 2, 2}), ElementsAre(3, 0, 2, 2));
  EXPECT_THAT(allocate({1, 1, 3, 4}), ElementsAre(2, 2, 3, 0));
}

TEST(Approx, MovesAFighterOnlyIfTheTripIsWorthItsFare) {
  const Situation situation{{0, 2}, {{{3, 3}, 2}, {{13, 11}, 1}}};
  EXPECT_THAT(approximation(law_of(), 3, 0.001)(situation), ElementsAre(0, 3));
  EXPECT_THAT(approximation(law_of(), 3, 0.1)(situation), ElementsAre(1, 2));
  EXPECT_THAT(approximation(law_of(), 3, 10)(situation), ElementsAre(2, 1));
}

// The figures are from an independent prototype.
TEST(Solve, GivesTheKnownValues) {
  const auto value = [](const std::string& law, const std::string& intensities) {
    const Words words{"agents=7", "fire.law=" + law, "fire.intensities=" + intensities};
    return solve(scenario_of("fire", words))["value"].number();
  };
  EXPECT_NEAR(value("fitted", "[1,1,3,4]"), 38.384137, 1.5e-6);
  EXPECT_NEAR(value("fitted", "[2,3,4,4]"), 63.113323, 1.5e-6);
  EXPECT_NEAR(value("fitted", "[4,4,4,4]"), 85.693393, 1.5e-6);
  EXPECT_NEAR(value("stubborn", "[4,1,3,1]"), 48.147715, 1.5e-6);
  EXPECT_NEAR(value("stubborn", "[2,3,4,4]"), 83.408156, 1.5e-6);
  EXPECT_NEAR(value("stubborn", "[4,4,4,4]"), 115.261792, 1.5e-6);
  EXPECT_NEAR(regret_percent({"agents=7", "fire.count=4"}, "approx"), 0.83, 0.005);
  EXPECT_NEAR(regret_percent({"agents=7", "fire.count=4", "fire.law=stubborn"}, "approx"), 3.4,
              0.05);
}

TEST(FittedValue, ClosesMostOfTheRegretAtSizesThatItWasNotTrainedOn) {
  for (const Words& size :
       {Words{"fire.law=stubborn"}, Words{"fire.law=stubborn", "fire.count=7", "agents=5"},
        Words{"fire.count=8", "agents=30"}}) {
    EXPECT_LT(regret_percent(size, "fitted-value"), regret_percent(size, "approx") / 2);
  }
}

TEST(CentralPolicies, RefuseWhatTheyCannotPlanFor) {
  EXPECT_THAT(refusal_of("fire", {"policy=optimal", "fire.travel.fatigue=0.1"}),
              HasSubstr("fire.travel.fatigue"));
  EXPECT_THAT(refusal_of("fire", {"policy=fitted-value", "fire.travel.cost=0.1"}),
              HasSubstr("free travel"));
  EXPECT_THAT(refusal_of("fire", {"policy=approx", "fire.setting=walking"}),
              HasSubstr("dispatcher"));
  EXPECT_THAT(refusal_of("fire", {"policy=optimal", "fire.travel.cost=0.1"}),
              testing::ContainsRegex("would need [0-9.]+ TiB of memory.*policy=approx"));
}

}  // namespace
}  // namespace muster::fire
