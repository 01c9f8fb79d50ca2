#include <gmock/gmock.h>

#include <set>

#include "model/fire/physics.h"
#include "tests/fire/trial.h"

namespace muster::fire::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(World, StartsFiresOnDistinctSitesAndFightersOnStreets) {
  Trial trial({"fire.count=108"});
  const City city = City::generate(15);
  const State state = trial.state();
  std::set<std::uint32_t> cells;
  std::set<int> intensities;
  for (std::size_t number = 0; number < state.fires(); ++number) {
    cells.insert(city.index(state.fire(number).cell));
    intensities.insert(state.fire(number).intensity);
  }
  EXPECT_THAT(cells, testing::ElementsAreArray(city.sites()));
  EXPECT_THAT(intensities, ElementsAre(1, 2, 3, 4));
  for (std::size_t slot = 0; slot < state.fighters(); ++slot) {
    EXPECT_TRUE(city.is_street(state.fighter(slot).cell));
  }
  EXPECT_NE(Trial({"fire.start=fires"}).state().fighter(14).fire, kNoFire);
}

TEST(World, ATrialHasTheSameFiresForAnyTeam) {
  Trial first({"policy=decoupled", "agents=3"}, 17);
  Trial second({"policy=claims"}, 17);
  for (std::size_t number = 0; number < 10; ++number) {
    EXPECT_EQ(first.state().fire(number).cell, second.state().fire(number).cell);
    EXPECT_EQ(first.state().fire(number).intensity, second.state().fire(number).intensity);
  }
}

TEST(World, DamageAddsIntensitiesAndTravelBetweenFires) {
  Trial trial(still({"fire.travel.cost=0.5", "fire.max_steps=2"}));
  trial.step({0, 1});
  EXPECT_FALSE(trial.world->done());
  trial.step({10, 9});
  EXPECT_EQ(trial.state().fighter(0), (Fighter{{12, 11}, 1, 1}));
  EXPECT_EQ(trial.state().fire(1).crew, 1);
  EXPECT_TRUE(trial.world->done());
  const Outcome outcome = trial.world->outcome();
  EXPECT_FALSE(outcome.finished);
  EXPECT_THAT(outcome.curve, ElementsAre(5, 14));
  EXPECT_THAT(outcome.values, ElementsAre(19, testing::DoubleEq(5 + 0.9 * 14), 9, 0, 2, 0));
}

TEST(World, ATiredFighterCountsAsAFraction) {
  // A jump of 18 cells leaves half a fighter: 1 - 0.25^0.5.
  const Scenario scenario = scenario_of(
      "fire", still({"fire.intensities=[0,1]", "fire.ceiling=[1,1,1,1]", "fire.falloff=0.25",
                     "fire.travel.fatigue=0.0555556", "fire.max_steps=1", "policy=decoupled"}));
  const std::vector<TrialResult> results = run_all_trials(scenario, 0, 1);
  EXPECT_NEAR(std::ranges::count(results, true, &TrialResult::finished) / 2000.0, 0.5, 0.04);
}

TEST(World, AWalkerGoesTwoCellsAlongStreetsAndFightsOnlyFromTheStand) {
  Trial trial(still({"policy=constrained"}));
  const auto place_after = [&](const std::vector<float>& action) {
    EXPECT_EQ(trial.world->objection(0, action), nullptr);
    trial.step(action);
    return trial.state().fighter(0);
  };
  EXPECT_EQ(place_after({1, 1}), (Fighter{{3, 2}, 0, 0})) << "a wall";
  EXPECT_EQ(place_after({-1, 2}), (Fighter{{3, 2}, 0, 0})) << "three cells away";
  EXPECT_EQ(place_after({0, 1}), (Fighter{{3, 2}, 0, 1}));
  EXPECT_EQ(place_after({-0.7F, 1.2F}), (Fighter{{2, 3}})) << "round the corner";
  EXPECT_EQ(place_after({1, 0}), (Fighter{{2, 3}})) << "beside the fire, but not on its stand";
  EXPECT_DOUBLE_EQ(trial.world->outcome().values[3], 0.2);
  EXPECT_THAT(trial.world->objection(0, std::vector<float>{0, 3}), HasSubstr("fire.speed"));
  EXPECT_NE(trial.world->objection(0, std::vector<float>{1e30F, 0}), nullptr);
}

TEST(Observation, HoldsExactlyTheFiresInView) {
  for (const char* vision : {"fire.vision.obstructed=1", "fire.vision.range=20"}) {
    Trial trial({"policy=constrained", "fire.size=60", "fire.count=300", "agents=50", vision});
    const Physics physics(trial.scenario.shared);
    const State state = trial.state();
    for (std::size_t slot = 0; slot < state.fighters(); ++slot) {
      const Outlook outlook(physics.city, physics.vision, state.fighter(slot).cell);
      std::set<std::uint32_t> expected;
      for (std::size_t number = 0; number < state.fires(); ++number) {
        if (outlook.shows(state.fire(number).cell, state.fire(number).intensity)) {
          expected.insert(physics.city.index(state.fire(number).cell));
        }
      }
      const std::vector<float> row = trial.observation(slot);
      std::vector<std::uint32_t> seen;
      for (std::size_t number = 0; number < Observation(row).fires(); ++number) {
        seen.push_back(physics.city.index(Observation(row).fire(number).cell));
      }
      EXPECT_THAT(seen, testing::UnorderedElementsAreArray(expected));
    }
  }
}

TEST(Observation, DoesNotDependOnWhatIsOutOfSight) {
  const Words elsewhere{"agents=4", "fire.positions=[[8,13],[3,3],[13,6]]",
                        "fire.intensities=[4,2,1]", "fire.fighters=[0,1,3]"};
  for (const char* policy : {"policy=collaborative", "policy=claims"}) {
    EXPECT_THAT(Trial(still({policy})).observation(0), ElementsAre(3, 2, 3, 3, 3, 3, 2, 0));
    EXPECT_EQ(Trial(still(elsewhere + Words{policy})).observation(0),
              Trial(still({policy})).observation(0));
  }
  EXPECT_EQ(Observation(Trial(still({"policy=decoupled"})).observation(0)).fires(), 2);
}

TEST(Observation, SharedKeysSayNothingOfTheFiresOrTheSeed) {
  const Settings shared = scenario_of("fire", still({})).shared;
  for (const char* key :
       {"fire.count", "fire.positions", "fire.intensities", "fire.fighters", "seed"}) {
    EXPECT_FALSE(shared.has(key)) << key;
  }
}

TEST(Radio, SameFireJoinsThoseAtOneFireEvenIfTwoFiresShareAStand) {
  Trial trial(still({"agents=4", "fire.positions=[[4,3],[4,1]]", "fire.fighters=[3,1]"}));
  EXPECT_THAT(trial.heard_by(0), ElementsAre(1, 2));
  trial.step({0, 1, 1, 0, 1, 0, 0, 1});
  EXPECT_THAT(trial.heard_by(0), ElementsAre(3));
  EXPECT_THAT(trial.heard_by(1), ElementsAre())
      << "Neither of the two on that street is at a fire.";
}

TEST(Radio, LineOfSightReachesTheSameCellAndExactlyItsRange) {
  const Words street{"policy=constrained", "agents=4", "fire.positions=[[0,3],[14,3],[3,4]]",
                     "fire.intensities=[1,1,1]", "fire.fighters=[2,1,1]"};
  EXPECT_THAT(Trial(street).heard_by(0), ElementsAre(1, 2));
  EXPECT_THAT(Trial(street + Words{"radio.range=13.99"}).heard_by(0), ElementsAre(1));
  EXPECT_THAT(Trial(street + Words{"radio.model=radius"}).heard_by(0), ElementsAre(1, 2, 3));
}

TEST(Radio, LineOfSightIsRangeAndSightForEveryPair) {
  Trial trial({"policy=constrained", "agents=150", "fire.size=25", "radio.range=5"});
  const City city = City::generate(25);
  const State state = trial.state();
  for (std::uint32_t listener = 0; listener < state.fighters(); ++listener) {
    std::vector<std::uint32_t> expected;
    for (std::uint32_t speaker = 0; speaker < state.fighters(); ++speaker) {
      const Cell from = state.fighter(speaker).cell;
      const Cell gap = state.fighter(listener).cell - from;
      if (speaker != listener && gap.x * gap.x + gap.y * gap.y <= 25 &&
          city.in_sight(from, from + gap)) {
        expected.push_back(speaker);
      }
    }
    ASSERT_EQ(trial.heard_by(listener), expected);
  }
}

TEST(Scenario, RefusesWhatMakesNoSense) {
  const std::vector<std::pair<Words, std::string>> cases{
      {{"fire.positions=[[2,5]]"}, "[2, 5] is a road"},
      {{"fire.positions=[[15,0]]"}, "outside the city"},
      {{"fire.positions=[[3,3],[3,3]]"}, "listed twice"},
      {{"fire.positions=[[3,3]]", "fire.intensities=[1,2]"}, "lists 2 fires"},
      {{"fire.count=3", "fire.intensities=[1,2]"}, "fire.count has 3"},
      {{"fire.intensities=[5]"}, "highest intensity is 4"},
      {{"fire.intensities=[]"}, "at least one"},
      {{"fire.count=2", "fire.fighters=[1,2]"}, "adds up to 3"},
      {{"fire.fighters=[15]"}, "each of the 10 fires"},
      {{"fire.count=109"}, "only 108 buildings"},
      {{"policy=decoupled", "fire.setting=local"}, "needs \"global\""},
      {{"policy=collaborative", "fire.setting=walking"}, "teleports"},
      {{"policy=claims", "fire.setting=global"}, "needs \"walking\""},
      {{"policy=dispatcher", "fire.fallback=decoupled"}, "sees every fire"},
      {{"policy=constrained", "fire.travel.cost=1"}, "prices teleporting"},
      {{"policy=constrained", "fire.travel.fitted=true"}, "fire.travel.fitted"},
  };
  for (const auto& [words, reason] : cases) {
    EXPECT_THAT(refusal_of("fire", words), HasSubstr(reason));
  }
}

TEST(Scenario, FittedTravelIsCostOrFatigueByPolicyUnlessOneIsGiven) {
  const auto prices = [](const Words& words) {
    const Physics physics(scenario_of("fire-travel", words).shared);
    return std::pair(physics.travel_cost, physics.fatigue);
  };
  EXPECT_EQ(prices({}), std::pair(0.37, 0.0));
  EXPECT_EQ(prices({"policy=decoupled"}), std::pair(0.0, 0.05));
  EXPECT_EQ(prices({"policy=collaborative", "fire.travel.cost=1"}), std::pair(1.0, 0.0));
  EXPECT_EQ(scenario_of("fire-travel", {"policy=collaborative"}).shared.number("fire.c1"), 0.712);
}

}  // namespace
}  // namespace muster::fire::test
