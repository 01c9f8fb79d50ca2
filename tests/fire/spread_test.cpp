#include <gmock/gmock.h>

#include <cmath>
#include <functional>
#include <map>

#include "model/fire/physics.h"
#include "tests/fire/trial.h"

namespace muster::fire::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr std::size_t kIgnited = 4;
constexpr std::size_t kLost = 5;

/// The mean of a column over trials that `play` steps until they are done.
std::vector<double> means_of(const Words& overrides, int trials,
                             const std::function<void(Trial&)>& play) {
  Trial trial(overrides, 0, "fire-blaze");
  std::vector<double> means(kLost + 1);
  for (int number = 0; number < trials; ++number) {
    trial.restart(number);
    while (!trial.world->done()) {
      play(trial);
    }
    const Outcome outcome = trial.world->outcome();
    for (std::size_t column = 0; column < means.size(); ++column) {
      means[column] += outcome.values[column] / trials;
    }
  }
  return means;
}

/// For each street, the first step towards the nearest burning fire; at its stand, the fire.
/// Ties go to the first in reading order. Going to the oldest fire would do 40% more damage.
std::vector<std::optional<Cell>> ways_to_fires(const City& city, const State& state) {
  std::vector<std::optional<Cell>> next(city.area());
  std::vector<Cell> open;
  const auto reach = [&](Cell street, Cell from) {
    if (city.is_street(street) && !next[city.index(street)]) {
      next[city.index(street)] = from;
      open.push_back(street);
    }
  };
  std::vector<std::uint32_t> burning;
  for (std::size_t number = 0; number < state.fires(); ++number) {
    if (const Fire fire = state.fire(number); fire.intensity > 0) {
      burning.push_back(city.index(fire.cell));
    }
  }
  std::ranges::sort(burning);
  for (const std::uint32_t fire : burning) {
    reach(*city.stand(city.cell(fire)), city.cell(fire));
  }
  for (std::size_t done = 0; done < open.size(); ++done) {
    for (const Cell step : kSteps) {
      reach(open[done] + step, open[done]);
    }
  }
  return next;
}

// The reference values are from a prototype that shares no code with Muster. The margins are about
// three standard errors of these few trials.
TEST(Spread, MeetsTheReferenceWhenNobodyFights) {
  const std::vector<double> slow =
      means_of({"agents=1", "fire.spread.chance=0.05"}, 1000, &Trial::wait);
  EXPECT_NEAR(slow[0], 7691, 210);
  EXPECT_NEAR(slow[kIgnited], 125.1, 3.4);
  EXPECT_EQ(slow[kLost], slow[kIgnited]);
  const std::vector<double> fast = means_of({"agents=1"}, 200, &Trial::wait);
  EXPECT_NEAR(fast[0], 43643, 650);
  EXPECT_NEAR(fast[kIgnited], 709.7, 11);
}

TEST(Spread, MeetsTheReferenceWhenEachWalksToItsNearestFire) {
  const City city = City::generate(40);
  const std::vector<double> means = means_of({}, 100, [&](Trial& trial) {
    const State state = trial.state();
    const std::vector<std::optional<Cell>> next = ways_to_fires(city, state);
    std::vector<float> actions(state.fighters() * kActionSize);
    for (std::size_t slot = 0; slot < state.fighters(); ++slot) {
      Cell target = *next[city.index(state.fighter(slot).cell)];
      if (city.is_street(target) && city.is_street(*next[city.index(target)])) {
        target = *next[city.index(target)];
      }
      order(actions, state, slot, target);
    }
    trial.step(actions);
  });
  EXPECT_NEAR(means[0], 12520, 4500);
  EXPECT_NEAR(means[kIgnited], 240, 85);
}

TEST(Spread, LightsSitesByIntensityOverDistanceSquared) {
  constexpr int kTrials = 4000;
  Trial trial(still({"fire.intensities=[2,0]", "fire.spread.chance=0.8"}));
  std::map<std::pair<int, int>, double> lit;
  for (int number = 0; number < kTrials; ++number) {
    trial.restart(number);
    trial.wait();
    const State state = trial.state();
    for (std::size_t fire = 2; fire < state.fires(); ++fire) {
      ASSERT_EQ(state.fire(fire).intensity, 1);
      lit[{state.fire(fire).cell.x, state.fire(fire).cell.y}] += 1.0 / kTrials;
    }
    ASSERT_EQ(trial.world->outcome().values[0], 2);
  }
  // From (3, 3). The building (4, 4) is at no street, and (1, 3) and (3, 1) are across one.
  const std::map<std::pair<int, int>, double> expected{{{4, 3}, 0.4}, {{3, 4}, 0.4}, {{5, 3}, 0.1},
                                                       {{3, 5}, 0.1}, {{1, 3}, 0.1}, {{3, 1}, 0.1}};
  EXPECT_EQ(lit.size(), expected.size());
  for (const auto& [cell, chance] : expected) {
    EXPECT_NEAR(lit[cell], chance, 0.025);
  }
}

TEST(Spread, AFireElsewhereChangesNobodysLuck) {
  const auto west_after_steps = [](const char* intensities) {
    Trial trial({"agents=1", "fire.size=60", "fire.positions=[[53,53],[3,3]]", intensities,
                 "fire.spread.chance=0.3"});
    for (int step = 0; step < 12; ++step) {
      trial.wait();
    }
    std::map<std::pair<int, int>, int> fires;
    const State state = trial.state();
    for (std::size_t number = 0; number < state.fires(); ++number) {
      if (const Fire fire = state.fire(number); fire.cell.x < 28) {
        fires[{fire.cell.x, fire.cell.y}] = fire.intensity;
      }
    }
    return fires;
  };
  const auto alone = west_after_steps("fire.intensities=[0,4]");
  EXPECT_GT(alone.size(), 3);
  EXPECT_EQ(alone, west_after_steps("fire.intensities=[4,4]"));
}

TEST(Fuel, ABuildingIsLostUnlessItsFireIsPutOutInThatStep) {
  Trial trial(
      still({"fire.intensities=[1,3]", "fire.fuel=3", "fire.ceiling=[1,0,0,0]", "fire.falloff=0"}));
  trial.wait();
  EXPECT_EQ(trial.state().fuel_left(0), 2);
  EXPECT_TRUE(trial.state().lost(1));
  EXPECT_EQ(trial.state().fire(1).intensity, 0);
  trial.wait();
  trial.step({0, 1});
  EXPECT_FALSE(trial.state().lost(0));
  EXPECT_TRUE(trial.world->done());
  EXPECT_THAT(trial.world->outcome().values, ElementsAre(6, testing::_, 0, 0, 2, 1));
  EXPECT_FALSE(Trial({}).state().has_fuel());
}

TEST(LaterFires, ComeAtTheirRateAndKeepTheTrialGoing) {
  const Words quiet{"agents=1",    "fire.size=400",        "fire.count=1",
                    "fire.fuel=1", "fire.spread.chance=0", "fire.ignition.until=20"};
  const std::vector<double> means =
      means_of(quiet + Words{"fire.ignition.rate=1.5"}, 500, &Trial::wait);
  EXPECT_NEAR(means[kIgnited], 1 + 1.5 * 20, 0.75);

  Trial trial(quiet + Words{"fire.ignition.rate=1e-9"});
  while (!trial.world->done()) {
    trial.wait();
  }
  EXPECT_TRUE(trial.world->outcome().finished);
  EXPECT_EQ(trial.world->outcome().curve.size(), 20);
  EXPECT_THAT(refusal_of("fire", {"fire.ignition.rate=1", "fire.max_steps=50"}),
              HasSubstr("fire.ignition.until"));
}

TEST(LaterFires, BurnEachSiteAtMostOnce) {
  const std::vector<double> means =
      means_of({"agents=1", "fire.size=15", "fire.ignition.rate=30"}, 3, &Trial::wait);
  EXPECT_DOUBLE_EQ(means[kIgnited], 108);
}

TEST(Orders, SpareFightersALongListOfFires) {
  Trial trial({"agents=2", "fire.size=40", "fire.count=300"});
  std::vector<Percepts> team(2);
  team[0].orders = {0, 0};
  trial.world->observe(team);
  EXPECT_EQ(Observation(team[0].observations[0]).fires(), 0);
  EXPECT_EQ(Observation(team[1].observations[0]).fires(), 300);
}

TEST(Stations, AreTakenInTurn) {
  Trial trial({"agents=3", "fire.stations=[[2,0],[7,7]]"});
  EXPECT_EQ(trial.state().fighter(0).cell, (Cell{2, 0}));
  EXPECT_EQ(trial.state().fighter(1).cell, (Cell{7, 7}));
  EXPECT_EQ(trial.state().fighter(2).cell, (Cell{2, 0}));
  EXPECT_THAT(refusal_of("fire", {"fire.stations=[[4,3]]"}),
              HasSubstr("[4, 3] is a building; the nearest street is [4, 2]"));
  EXPECT_THAT(refusal_of("fire", {"fire.stations=[[2,15]]"}), HasSubstr("outside the city"));
}

TEST(Scouts, SeeAndWalkFurtherButCannotFight) {
  Trial trial(still({"policy=constrained", "agents=2", "fire.fighters=[2,0]", "fire.scouts=1",
                     "fire.scout.speed=5", "fire.scout.vision=14"}));
  EXPECT_EQ(Observation(trial.observation(0)).fires(), 2);
  EXPECT_EQ(Observation(trial.observation(1)).fires(), 1);
  trial.step({0, 1, 0, 1});
  EXPECT_EQ(trial.state().fire(0).crew, 1);
  EXPECT_EQ(trial.state().fighter(0), (Fighter{{3, 2}, 0, 0}));

  const std::vector<float> stride{5, 0};
  EXPECT_EQ(trial.world->objection(0, stride), nullptr);
  EXPECT_THAT(trial.world->objection(1, stride), HasSubstr("fire.speed"));
  trial.step({5, 0, 0, 0});
  EXPECT_EQ(trial.state().fighter(0).cell, (Cell{8, 2}));
  EXPECT_THAT(refusal_of("fire", {"fire.scouts=15"}), HasSubstr("nobody to fight"));
}

const Words kEverything{
    "fire.scouts=3",          "fire.ignition.rate=0.1", "fire.spread.chance=0.05",
    "fire.ignition.until=40", "fire.fuel=60",           "trials=20"};

TEST(NewFires, TheThesissPoliciesFightThem) {
  const double unfought = means_of(kEverything + Words{"fire.size=15"}, 20, &Trial::wait)[0];
  for (const std::string policy : {"approx", "decoupled", "collaborative", "constrained"}) {
    const std::vector<TrialResult> results = run(kEverything + Words{"policy=" + policy});
    EXPECT_TRUE(std::ranges::all_of(results, &TrialResult::finished)) << policy;
    EXPECT_LT(mean(results), unfought / 3) << policy;
  }
}

TEST(NewFires, TheExactPlannersRefuseEachKeyByName) {
  for (const std::string policy : {"optimal", "fitted-value"}) {
    for (const std::string key :
         {"fire.spread.chance", "fire.fuel", "fire.ignition.rate", "fire.scouts"}) {
      EXPECT_THAT(refusal_of("fire", {"policy=" + policy, key + "=1"}), HasSubstr(key));
    }
  }
}

/// The mean damage of the second step, if the first has these actions.
double next_damage(Trial& trial, const std::vector<float>& actions) {
  constexpr int kTrials = 20000;
  double sum = 0;
  for (int number = 0; number < kTrials; ++number) {
    trial.restart(number);
    trial.step(actions);
    trial.wait();
    sum += trial.world->outcome().curve[1];
  }
  return sum / kTrials;
}

TEST(DifferenceReward, IsWhatTheOwnActionSparesInTheNextStep) {
  Trial trial({"agents=3", "fire.positions=[[3,3]]", "fire.intensities=[2]", "fire.fighters=[3]",
               "fire.law=stubborn", "fire.spread.chance=0.5", "fire.reward=D"});
  const double spared =
      next_damage(trial, {0, 0, 0, 1, 0, 0}) - next_damage(trial, {0, 1, 0, 1, 0, 0});
  trial.restart(0);
  trial.step({0, 1, 0, 1, 0, 0});
  EXPECT_NEAR(trial.reward(0), spared, 0.02);
  EXPECT_GT(trial.reward(0), 0.2);
  EXPECT_EQ(trial.reward(2), 0);
}

TEST(DifferenceReward, CountsTheOwnTravel) {
  Trial trial(still({"fire.reward=D", "fire.travel.cost=0.5"}));
  trial.step({10, 9});
  EXPECT_EQ(trial.reward(0), -9);
}

TEST(ThesisReading, FiresTakeAStepBeforeAnyoneActs) {
  Trial trial(still({"fire.first=fires", "fire.growth=[1,1,1,0]", "fire.damage_discount=0.5",
                     "fire.travel.cost=1", "fire.travel.charged=false"}));
  EXPECT_EQ(trial.state().fire(0).intensity, 3);
  trial.step({10, 9});
  EXPECT_EQ(trial.reward(0), -8.5);
  const Outcome outcome = trial.world->outcome();
  EXPECT_THAT(outcome.curve, ElementsAre(5, 7));
  EXPECT_THAT(outcome.values, ElementsAre(8.5, testing::DoubleEq(5 + 0.9 * 7), 0, 0, 2, 0, 12, 2));
}

TEST(ThesisReading, ATrialIsFinishedIfLaterStepsWouldNotCount) {
  for (const int steps : {29, 30}) {
    Trial trial(still({"fire.damage_discount=0.5", "fire.max_steps=" + std::to_string(steps)}));
    while (!trial.world->done()) {
      trial.wait();
    }
    EXPECT_EQ(trial.world->outcome().finished, steps == 30);
  }
}

}  // namespace
}  // namespace muster::fire::test
