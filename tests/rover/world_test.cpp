#include <fmt/format.h>

#include "tests/rover/support.h"
#include "world/rover/kernels.h"
#include "world/simulation.h"

namespace muster::rover {
namespace {

Rover moved(const Config& config, Rover rover, Move move) {
  Field field(config);
  set_state(field, {{rover}, {}});
  field.drive(config, std::array{move.forward, move.left});
  return field.state.rovers.front();
}

/// One trial in which every rover makes the same move.
class Drive {
 public:
  explicit Drive(const Words& words)
      : scenario_(scenario_with(words)),
        simulation_(scenario_, {0}, {.trial = [&](const TrialResult& done) { result = done; }}) {}

  State state() { return State::from_row(simulation_.survey().observations[0]); }
  Percept percept(std::size_t rover) { return simulation_.observe()[rover][0]; }

  void step(int steps, Move move = {1, 0.2}) {
    for (Replies& replies : simulation_.inputs().replies) {
      replies.actions = {move.forward, move.left};
    }
    for (int step = 0; step < steps; ++step) {
      simulation_.step();
    }
  }

  TrialResult result;

 private:
  Scenario scenario_;
  Simulation simulation_;
};

TEST(Motion, AgreesWithThePlainVersion) {
  const Config config(scenario_with({"rover.size=6"}).settings);
  Random random(1, purpose("motion"));
  Rover rover = starting_rover(config, random);
  for (int step = 0; step < 2000; ++step) {
    const Move move{static_cast<float>(random.uniform(-2, 2)),
                    static_cast<float>(random.uniform(-2, 2))};
    plain::Rover expected = to_plain(rover);
    plain::move(expected, std::clamp(move.forward, -1.5F, 1.5F), std::clamp(move.left, -1.5F, 1.5F),
                config.size);
    rover = moved(config, rover, move);
    ASSERT_NEAR(rover.x, expected.x, 1e-5);
    ASSERT_NEAR(rover.y, expected.y, 1e-5);
    ASSERT_NEAR(rover.heading_x, std::cos(expected.heading), 1e-5);
    ASSERT_NEAR(rover.heading_y, std::sin(expected.heading), 1e-5);
  }
}

TEST(Motion, NoMoveKeepsTheHeadingAndAHugeOneIsClamped) {
  const Config config(scenario_with({}).settings);
  const Rover rover{10, 10, 0, 1};
  EXPECT_THAT(moved(config, rover, {0, 0}), testing::FieldsAre(10, 10, 0, 1));
  EXPECT_THAT(moved(config, rover, {0, 1e-30}), testing::FieldsAre(10, 10, 0, 1));
  EXPECT_THAT(moved(config, rover, {0, 3e38}), testing::FieldsAre(8.5, 10, -1, 0));
}

TEST(RoverWorld, PoisChangeAtThePapersRateAndOnlyBetweenPeriods) {
  Drive drive({"agents=1", "rover.pois=20000"});
  const State start = drive.state();
  drive.step(14);
  EXPECT_EQ(drive.state().pois, start.pois);
  drive.step(1);
  const State later = drive.state();
  int changed = 0;
  for (std::size_t id = 0; id < later.pois.size(); ++id) {
    const Poi& poi = later.pois[id];
    changed += poi == start.pois[id] ? 0 : 1;
    ASSERT_TRUE(poi.value >= 3 && poi.value <= 5 && poi.x >= 0 && poi.x <= 75);
  }
  EXPECT_NEAR(changed, 500, 70);
}

TEST(RoverWorld, AnEpisodeStartsAfresh) {
  Drive drive({"rover.episodic=true"});
  const State start = drive.state();
  drive.step(14);
  EXPECT_NE(drive.state().rovers[0].x, 37.5);
  drive.step(1);
  const State next = drive.state();
  for (std::size_t id = 0; id < 30; ++id) {
    EXPECT_THAT(next.rovers[id], testing::FieldsAre(37.5, 37.5, testing::_, testing::_));
    EXPECT_NE(next.pois[id], start.pois[id]);
  }
}

TEST(RoverWorld, ATrialHasTheSamePoisWhateverTheRoversDo) {
  Drive one({});
  Drive other({"rover.reward=random", "rover.noise=0.5", "rover.start=random"});
  one.step(300);
  other.step(300, {-1, 1});
  EXPECT_EQ(one.state().pois, other.state().pois);
}

TEST(RoverWorld, NoiseScalesEachReadingWithinItsBounds) {
  Drive clean({"rover.start=random"});
  Drive noisy({"rover.start=random", "rover.noise=0.1"});
  std::vector<float> factors;
  for (std::size_t rover = 0; rover < 30; ++rover) {
    for (std::size_t sensor = 0; sensor < kObservationSize; ++sensor) {
      if (const float exact = clean.percept(rover).observation[sensor]; exact > 0) {
        factors.push_back(noisy.percept(rover).observation[sensor] / exact);
      }
    }
  }
  EXPECT_NEAR(std::ranges::min(factors), 0.903, 0.003);
  EXPECT_NEAR(std::ranges::max(factors), 1.097, 0.003);
}

TEST(RoverWorld, TheRadioLimitsRewardsAndNotSensors) {
  const auto after_a_step = [](const Words& words) {
    Drive drive(words + Words{"rover.start=random"});
    drive.step(1);
    const Percept percept = drive.percept(3);
    return std::pair(percept.reward, percept.observation[4]);
  };
  const auto selfish = after_a_step({"rover.reward=P"});
  EXPECT_EQ(after_a_step({"rover.reward=D", "radio.model=none"}), selfish);
  EXPECT_EQ(after_a_step({"rover.reward=G", "radio.model=radius", "radio.range=0"}), selfish);
  EXPECT_EQ(after_a_step({"radio.model=radius", "radio.range=200"}), after_a_step({}));
  EXPECT_NE(after_a_step({}), selfish);
}

TEST(RoverWorld, RewardsCanBeFreedFromTheRadio) {
  const Words words{"trials=2", "rover.steps=90", "agents=8"};
  const Words free = words + Words{"rover.reward_by_radio=false"};
  const std::uint64_t perfect = results_of(words)[1].digest;
  EXPECT_NE(results_of(words + Words{"radio.model=none"})[1].digest, perfect);
  EXPECT_EQ(results_of(free + Words{"radio.model=none"})[1].digest, perfect);
  EXPECT_EQ(results_of(free + Words{"radio.model=radius", "radio.loss=0.5"})[1].digest, perfect);
}

TEST(DeadRovers, ScoreNothing) {
  const TrialResult result =
      results_of({"policy=reactive", "agents=2", "rover.churn=0", "rover.steps=600", "trials=1",
                  "faults=[{kill=0, at=300}, {kill=1, at=300}]"})[0];
  EXPECT_EQ(result.values[0], 0);
  EXPECT_GT(result.curve[19], 0);
  EXPECT_EQ(result.curve[20], 0);
}

/// The dead are the last rovers, so that the others start as they would in a smaller team.
void expect_a_smaller_team(const Words& words, std::size_t alive) {
  Drive small(words + Words{fmt::format("agents={}", alive)});
  Drive large(words + Words{fmt::format("agents={}", alive + 2),
                            fmt::format("faults=[{{kill={}, at=0}}, {{kill={}, at=0}}]", alive,
                                        alive + 1)});
  for (int step = 0; step < 7; ++step) {
    for (std::size_t rover = 0; rover < alive; rover += 1 + alive / 8) {
      const Percept expected = small.percept(rover);
      const Percept found = large.percept(rover);
      ASSERT_NEAR(found.reward, expected.reward, 1e-5);
      ASSERT_THAT(std::vector(found.observation.begin(), found.observation.end()),
                  testing::Pointwise(testing::FloatNear(1e-6), expected.observation));
    }
    ASSERT_EQ(large.percept(alive).reward, 0);
    small.step(1);
    large.step(1);
  }
}

TEST(DeadRovers, AreNeitherSensedNorCountedNorPaid) {
  for (const std::string reward : {"D", "G", "P", "random", "D++"}) {
    for (const Words& words : std::vector<Words>{
             {},
             {"radio.model=radius", "radio.range=30"},
             {"rover.coupling=2", "rover.observation_radius=15", "radio.model=radius"},
             {"rover.episodic=true", "rover.period=3", "rover.scoring=best", "rover.coupling=2"}}) {
      SCOPED_TRACE(reward + testing::PrintToString(words));
      const Words all =
          words + Words{"rover.reward=" + reward, "rover.pois=70", "rover.start=random"};
      expect_a_smaller_team(all, 4);
      expect_a_smaller_team(all, 66);
    }
  }
}

TEST(DeadRovers, ShowInTheStateAndComeBackWithTheirHeading) {
  Drive drive({"agents=2", "faults=[{kill=1, at=2, back=4}]"});
  const auto sensed = [&] { return std::ranges::max(drive.percept(0).observation.subspan(4)) > 0; };
  const Rover start = drive.state().rovers[1];
  for (int tick = 0; tick < 6; ++tick) {
    const bool down = tick == 2 || tick == 3;
    EXPECT_EQ(drive.state().rovers[1].down(), down) << tick;
    EXPECT_EQ(sensed(), !down) << tick;
    drive.step(1, {0, 0});
  }
  EXPECT_EQ(drive.state().rovers[1], start);
}

/// A lone rover's reward after each of the steps.
std::vector<float> rewards_over(int steps, const Words& words) {
  Drive drive(Words{"agents=1", "rover.episodic=true", "rover.period=5", "seed=2"} + words);
  std::vector<float> rewards;
  for (int step = 0; step < steps; ++step) {
    drive.step(1, {1, 1});
    rewards.push_back(drive.percept(0).reward);
  }
  return rewards;
}

TEST(Scoring, AnEpisodeIsPaidAtItsEndForItsBestOrItsLastStep) {
  const std::vector<float> steps = rewards_over(10, {});
  const float first = *std::max_element(steps.begin(), steps.begin() + 5);
  const float second = *std::max_element(steps.begin() + 5, steps.end());
  ASSERT_TRUE(first > steps[4] && second > steps[9]);
  EXPECT_THAT(rewards_over(10, {"rover.scoring=best"}),
              testing::ElementsAre(0, 0, 0, 0, first, 0, 0, 0, 0, second));
  EXPECT_THAT(rewards_over(10, {"rover.scoring=final"}),
              testing::ElementsAre(0, 0, 0, 0, steps[4], 0, 0, 0, 0, steps[9]));
}

TEST(Scoring, TheCeilingIsOneStepsAndAnUnfinishedEpisodeDoesNotCount) {
  for (const std::string scoring : {"best", "final"}) {
    const TrialResult result =
        results_of({"rover.scoring=" + scoring, "rover.episodic=true", "rover.size=3", "agents=2",
                    "rover.min_value=5", "rover.steps=100", "trials=1"})[0];
    EXPECT_THAT(result.values, testing::Pointwise(testing::DoubleNear(1e-6), {1.0, 6 * 0.4, 0.4}));
    EXPECT_THAT(result.curve,
                testing::AllOf(testing::SizeIs(6), testing::Each(testing::FloatNear(1, 1e-6))));
  }
}

TEST(RoverWorld, TheScoreIsGOverTheLastFifthByItsCeiling) {
  Drive drive({"rover.steps=10"});
  std::vector<double> globals;
  drive.step(9);
  State state = drive.state();
  drive.step(1);
  std::vector<double> ignored(30);
  globals.push_back(plain::judge(to_plain(state.rovers), to_plain(state.pois), ignored));
  // A finished trial shows no state, so the last one is worked out.
  const Config config(scenario_with({}).settings);
  for (Rover& rover : state.rovers) {
    rover = moved(config, rover, {1, 0.2});
  }
  globals.push_back(plain::judge(to_plain(state.rovers), to_plain(state.pois), ignored));
  double ceiling = 0;
  for (const Poi& poi : state.pois) {
    ceiling += poi.value / 25;
  }
  const double mean = (globals[0] + globals[1]) / 2;
  EXPECT_NEAR(drive.result.values[0], mean / ceiling, 1e-6);
  EXPECT_NEAR(drive.result.values[2], mean, 1e-6);
  ASSERT_EQ(drive.result.curve.size(), 10);
  EXPECT_NEAR(drive.result.curve[9], globals[1] / ceiling, 1e-6);
}

TEST(RoverWorld, AWorldSmallerThanTheMinimumDistanceScoresOne) {
  const TrialResult result = results_of({"rover.size=3", "trials=1", "agents=2"})[0];
  EXPECT_NEAR(result.values[0], 1, 1e-6);
  EXPECT_EQ(result.curve.size(), 200);
}

TEST(RoverWorld, TheLimitsOfTheKeysGiveFiniteResults) {
  for (const std::string policy : {"evolve", "ccea", "gradient", "reactive", "assign"}) {
    for (const Words& words : std::vector<Words>{
             {"rover.size=1e5", "rover.min_distance=1e-3", "rover.speed=1e5", "rover.noise=1"},
             {"rover.size=1e-3", "rover.min_distance=1e-3", "rover.max_value=1e5"},
             {"rover.size=1e5", "rover.min_distance=1e5", "rover.speed=1e-3", "rover.period=1"},
             {"agents=70", "rover.observation_radius=1e-30", "rover.coupling=16"},
             {"rover.steps=1", "agents=1", "rover.episodic=true"}}) {
      const double score =
          score_of(Words{"policy=" + policy, "trials=1", "rover.steps=40"} + words);
      EXPECT_TRUE(score >= 0 && score < 1.00001) << policy << testing::PrintToString(words);
    }
  }
}

TEST(RoverWorld, ItsMemoryEstimateCountsWhoHearsWhomDuringACut) {
  const auto bytes = [](const std::string& fault) {
    return scenario_with({"agents=1000", "faults=[" + fault + "]"}).rules.lane_bytes;
  };
  EXPECT_GT(bytes("{cut=[[0]], at=9}"), 4'000'000);
  EXPECT_LT(bytes("{kill=0, at=9}"), 1'000'000);
}

TEST(RoverWorld, ContradictionsAreRefusedByName) {
  for (const auto& [words, cause] : std::vector<std::pair<Words, std::string>>{
           {{"agents=2", "rover.coupling=3"}, "rover.coupling"},
           {{"rover.max_value=2"}, "rover.max_value"},
           {{"rover.scoring=best"}, "rover.episodic"},
           {{"rover.scoring=final", "rover.episodic=true", "rover.steps=9"}, "rover.period"},
           {{"rover.noise=1.5"}, "rover.noise"},
           {{"rover.size=nan"}, "rover.size"},
           {{"rover.pois=0"}, "rover.pois"},
           {{"rover.reward=Q"}, "D++"},
           {{"policy=assign", "agents=6000"}, "25,000,000"}}) {
    EXPECT_THAT(test::refusal_of("rover", words), testing::HasSubstr(cause));
  }
}

}  // namespace
}  // namespace muster::rover
