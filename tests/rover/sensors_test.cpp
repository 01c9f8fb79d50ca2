
#include "tests/rover/support.h"

namespace muster::rover {
namespace {

using testing::FloatNear;
using testing::Pointwise;

std::vector<float> readings_of(const Config& config, const State& state) {
  Field field(config);
  set_state(field, state);
  std::vector<float> observations(state.rovers.size() * kObservationSize);
  field.read_sensors(config, observations);
  return observations;
}

void expect_first_reads(const State& state, const std::vector<float>& expected,
                        const Words& overrides = {}) {
  std::vector<float> readings = readings_of(Config(scenario_with(overrides).settings), state);
  readings.resize(kObservationSize);
  EXPECT_THAT(readings, Pointwise(FloatNear(2e-6), expected));
}

TEST(Sensors, QuadrantsTurnWithTheHeading) {
  const std::vector<Poi> north_east{{30, 30, 4}};
  expect_first_reads({{{20, 20, 1, 0}}, north_east}, {0.02, 0, 0, 0, 0, 0, 0, 0});
  expect_first_reads({{{20, 20, 0, -1}}, north_east}, {0, 0.02, 0, 0, 0, 0, 0, 0});
  expect_first_reads({{{20, 20, -1, 0}}, north_east}, {0, 0, 0.02, 0, 0, 0, 0, 0});
  expect_first_reads({{{20, 20, 0, 1}}, north_east}, {0, 0, 0, 0.02, 0, 0, 0, 0});
}

TEST(Sensors, BordersCountHalfAndBelongToTheFrontAndTheLeft) {
  expect_first_reads({{{20, 20}, {10, 20}, {20, 10}}, {{30, 20, 4}, {20, 30, 2}}},
                     {0.03, 0, 0, 0, 0, 0.005, 0, 0.005});
}

TEST(Sensors, OnOneSpotOthersAreStraightAheadAndNobodySensesItself) {
  for (const Rover& rover : {Rover{5, 5, 1, 0}, Rover{5, 5, -0.6, -0.8}}) {
    expect_first_reads({{rover, {5, 5}, {5, 5}}, {{5, 5, 3}}}, {0.06, 0, 0, 0, 0.04, 0, 0, 0});
  }
}

TEST(Sensors, ReachExactlyTheirRange) {
  const State state{{{20, 20}}, {{30, 20, 4}, {9.99, 20, 4}}};
  expect_first_reads(state, {0.02, 0, 0, 0, 0, 0, 0, 0}, {"rover.sensor_range=10"});
  expect_first_reads(state, {0.02, 0, 0, 0, 0, 0, 0, 0}, {"rover.observation_radius=10"});
}

TEST(Sensors, AgreeWithThePlainVersion) {
  for (const Words& words : std::vector<Words>{
           {},
           {"agents=1"},
           {"agents=17", "rover.pois=3", "rover.size=8"},
           {"rover.sensor_range=12"},
           {"agents=200", "rover.pois=150", "rover.size=200", "rover.sensor_range=15"},
           {"agents=100", "rover.pois=300", "rover.sensor_range=3"}}) {
    const Config config(scenario_with(words).settings);
    Random random(config.rovers, purpose("sensors"));
    for (int round = 0; round < 4; ++round) {
      const State state = random_state(config, random);
      const std::vector<float> readings = readings_of(config, state);
      const auto rovers = to_plain(state.rovers);
      const auto pois = to_plain(state.pois);
      for (std::size_t id = 0; id < config.rovers; ++id) {
        const plain::Readings expected = plain::sense(rovers, id, pois, config.sensor_range);
        for (std::size_t sensor = 0; sensor < kObservationSize; ++sensor) {
          ASSERT_NEAR(readings[id * kObservationSize + sensor], expected[sensor],
                      2e-5 * expected[sensor])
              << testing::PrintToString(words) << " rover " << id << " sensor " << sensor;
        }
      }
    }
  }
}

}  // namespace
}  // namespace muster::rover
