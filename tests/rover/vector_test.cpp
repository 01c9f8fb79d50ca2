#include <hwy/targets.h>

#include <numeric>

#include "agent/rover/network.h"
#include "experiment/local_team.h"
#include "model/bulk_random.h"
#include "tests/rover/support.h"

namespace muster::rover {
namespace {

/// Forces each instruction set that this machine has, in turn.
template <class Work>
void on_each_target(const Work& work) {
  for (std::int64_t left = hwy::SupportedTargets(); left != 0; left &= left - 1) {
    SCOPED_TRACE(hwy::TargetName(left & -left));
    hwy::SetSupportedTargetsForTest(left);  // The best of them is the lowest bit.
    work();
  }
  hwy::SetSupportedTargetsForTest(0);
}

/// With many trials, the networks are vectorized across them, and so are small worlds.
std::vector<Words> variety() {
  return {{},
          {"agents=1", "trials=19"},
          {"agents=3", "trials=19"},
          {"agents=5", "trials=14", "rover.pois=19", "rover.reward=G", "rover.noise=0.1"},
          {"agents=19", "trials=14", "rover.reward=D++", "rover.coupling=2", "rover.sensor_range=9",
           "rover.observation_radius=7"},
          {"agents=4", "trials=29", "rover.reward=P", "rover.episodic=true", "rover.period=7",
           "rover.scoring=final", "policy=gradient"},
          {"agents=21", "radio.model=radius", "radio.range=9"},
          {"agents=17", "rover.reward=G", "radio.model=radius", "radio.range=9", "rover.noise=0.1"},
          {"rover.reward=P", "rover.episodic=true"},
          {"rover.reward=random", "rover.pois=5"},
          {"agents=9", "rover.reward=D++", "rover.coupling=3", "radio.loss=0.3"},
          {"policy=ccea", "rover.ccea.population=3", "rover.period=4", "rover.episodic=true",
           "rover.scoring=best", "rover.reward=D++", "rover.coupling=2", "radio.loss=0.3"},
          {"agents=70", "rover.observation_radius=9", "rover.start=random", "policy=gradient"},
          {"policy=assign", "agents=7", "faults=[{kill='coordinator', at=5, back=15}]"}};
}

Scenario short_scenario(const Words& words) {
  return scenario_with(Words{"rover.steps=35", "trials=3"} + words);
}

TEST(VectorCode, EveryInstructionSetGivesTheSameResults) {
  for (const Words& words : variety()) {
    SCOPED_TRACE(testing::PrintToString(words));
    const Scenario scenario = short_scenario(words);
    const std::vector<TrialResult> expected = run_all_trials(scenario, 16, 1);
    on_each_target([&] { EXPECT_EQ(run_all_trials(scenario, 16, 1), expected); });
  }
}

TEST(VectorCode, LanesAndThreadsDoNotMatter) {
  for (const Words& words : variety()) {
    const Scenario scenario = short_scenario(words);
    EXPECT_EQ(run_all_trials(scenario, 1, 2), run_all_trials(scenario, 29, 1))
        << testing::PrintToString(words);
  }
}

/// What a few recorded trials of a batch do, when rover 1 misses one deadline in all of them.
std::vector<TickRecord> records_with_a_miss(const Scenario& scenario, std::size_t lanes) {
  std::vector<std::uint64_t> trials(lanes);
  std::iota(trials.begin(), trials.end(), 0);
  std::vector<TickRecord> records;
  Simulation simulation(scenario, trials,
                        {.trial = [](const TrialResult&) {},
                         .tick = [&](const TickRecord& record) { records.push_back(record); }},
                        2);
  const LocalPolicies policies(scenario);
  LocalTeam team(policies, simulation);
  while (!simulation.done()) {
    if (simulation.tick() == 20) {
      simulation.inputs().absences[1] = Absence::kMissed;
    }
    team.play_tick();
  }
  return records;
}

TEST(VectorCode, WorldsThatStepSideBySideAreRecordedAlikeAndCanGoOnAlone) {
  for (const char* steps : {"rover.steps=18", "rover.steps=35"}) {
    const Scenario scenario = short_scenario({"agents=4", "trials=16", steps});
    const std::vector<TickRecord> alone = records_with_a_miss(scenario, 2);
    ASSERT_TRUE(alone.back().last);
    EXPECT_EQ(records_with_a_miss(scenario, 16), alone) << steps;
  }
}

TEST(VectorCode, UniformsAreTheOrdinaryStream) {
  on_each_target([] {
    std::vector<float> numbers;
    draw_uniforms(0x123456789abcdef0, purpose("any"), 7, 200, numbers);
    ASSERT_GE(numbers.size(), 200);
    Random random(0x123456789abcdef0, purpose("any"), 7);
    for (const float number : numbers) {
      ASSERT_NEAR(number, random.uniform(), 0x1p-24);
    }
  });
}

/// The plain version keeps each hidden unit's weights together.
plain::Network to_plain(const Network& network) {
  plain::Network converted;
  for (std::size_t next = 0; next < kWeights; ++next) {
    const std::size_t transposed = next % kHiddenUnits * 9 + next / kHiddenUnits;
    converted[next < kHiddenWeights ? transposed : next] = network.weights[next];
  }
  return converted;
}

TEST(VectorCode, NetworksAgreeWithThePlainVersion) {
  constexpr std::size_t kRows = 37;
  Random random(1, purpose("networks"));
  std::vector<Network> networks(kRows);
  std::vector<const Network*> drivers;
  std::vector<float> observations;
  std::vector<double> expected;
  for (Network& network : networks) {
    const double spread = drivers.size() % 4 == 0 ? 1e4 : 2;  // Cauchy noise makes huge weights.
    std::ranges::generate(network.weights, [&] { return random.uniform(-spread, spread); });
    drivers.push_back(&network);
    plain::Readings inputs;
    for (double& input : inputs) {
      input = 25 * observations.emplace_back(random.uniform(0, 0.1));
    }
    for (const double output : plain::run(to_plain(network), inputs)) {
      expected.push_back(3 * (output - 0.5));
    }
  }
  std::vector<float> actions(kRows * kActionSize);
  run(drivers, observations, {25, 3}, actions);
  EXPECT_THAT(actions, testing::Pointwise(testing::FloatNear(1e-5), expected));
}

TEST(VectorCode, MutationIsCauchyOutToTheTails) {
  std::vector<float> uniforms;
  draw_uniforms(1, purpose("cauchy"), 0, kWeights, uniforms);
  uniforms[0] = 0x1p-24F;
  uniforms[1] = 1 - 0x1p-24F;
  Network child;
  mutate({}, uniforms, 0.3F, child);
  for (std::size_t next = 0; next < kWeights; ++next) {
    const double expected = 0.3 * std::tan(plain::kPi * (uniforms[next] - 0.5));
    EXPECT_NEAR(child.weights[next], expected, 3e-6 * std::abs(expected));
  }
}

}  // namespace
}  // namespace muster::rover
