#include "world/radio/radio.h"

#include <gmock/gmock.h>

#include <cmath>

#include "experiment/in_process.h"
#include "experiment/replay/radio_judge.h"
#include "tests/support/scenarios.h"

namespace muster::test {
namespace {

/// Agents on a small grid, so that many are on one spot or exactly at range.
struct Crowd : Space {
  Crowd(std::size_t agents, Random& random, std::uint32_t side) {
    for (std::size_t agent = 0; agent < agents; ++agent) {
      points.push_back({random.below(side) - side / 2.0, random.below(side) - side / 2.0});
      groups.push_back(static_cast<std::int64_t>(random.below(5)) - 1);
    }
  }
  Point position(std::size_t agent) const override { return points[agent]; }
  bool in_sight(std::size_t from, std::size_t to) const override { return (from + to) % 3 != 0; }
  std::int64_t group(std::size_t agent) const override { return groups[agent]; }

  std::vector<Point> points;
  std::vector<std::int64_t> groups;
};

Fate brute_force(const std::string& model, double range, const Crowd& crowd, std::size_t from,
                 std::size_t to) {
  const double dx = crowd.points[from].x - crowd.points[to].x;
  const double dy = crowd.points[from].y - crowd.points[to].y;
  if (model == "all") {
    return Fate::kDelivered;
  }
  if (model == "same-fire") {
    return crowd.groups[from] >= 0 && crowd.groups[from] == crowd.groups[to] ? Fate::kDelivered
                                                                             : Fate::kRange;
  }
  if (model == "none" || dx * dx + dy * dy > range * range) {
    return Fate::kRange;
  }
  return model == "line-of-sight" && !crowd.in_sight(from, to) ? Fate::kSight : Fate::kDelivered;
}

void expect_as_brute_force(const std::string& model, double range, const Crowd& crowd) {
  const std::size_t agents = crowd.points.size();
  const Scenario scenario =
      scenario_of("fire", {"policy=constrained", "agents=" + std::to_string(agents),
                           "radio.model=" + model, "radio.range=" + std::to_string(range)});
  Radio radio(scenario);
  radio.tune(crowd, 1, 0);
  const Rows<std::uint32_t> audible = radio.audible();
  for (std::uint32_t from = 0; from < agents; ++from) {
    std::vector<Link> expected;
    std::vector<std::uint32_t> heard;
    for (std::uint32_t to = 0; to < agents; ++to) {
      const Fate fate = brute_force(model, range, crowd, from, to);
      if (to != from && fate != Fate::kRange) {
        expected.push_back({from, to, fate});
      }
      if (to != from && fate == Fate::kDelivered) {
        heard.push_back(to);
      }
      ASSERT_EQ(radio.judge(from, to).empty(), to == from || fate == Fate::kRange) << model;
    }
    ASSERT_TRUE(std::ranges::equal(radio.judge(from), expected)) << model << " at range " << range;
    ASSERT_TRUE(std::ranges::equal(audible[from], heard)) << model << " at range " << range;
  }
}

TEST(Radio, AgreesWithABruteForceJudge) {
  Random random(1, purpose("crowds"));
  for (const char* model : {"all", "none", "radius", "line-of-sight", "same-fire"}) {
    for (const double range : {0.0, 1.0, 2.5, 5.0, 13.0, 1000.0}) {
      for (const std::size_t agents : {1, 2, 30, 270}) {
        expect_as_brute_force(model, range, Crowd(agents, random, 4 + random.below(40)));
      }
    }
  }
  expect_as_brute_force("radius", 4, Crowd(2200, random, 300));
}

/// The share of ticks in which one link is lost, and the mean length of its runs of losses.
std::pair<double, double> losses(const std::vector<std::string>& overrides) {
  constexpr std::uint32_t kTicks = 40000;
  const Scenario scenario = scenario_of("toy", overrides);
  Random random(1, 0);
  const Crowd crowd(scenario.agents, random, 3);
  Radio radio(scenario);
  double lost = 0;
  double runs = 0;
  bool was_lost = false;
  for (std::uint32_t tick = 0; tick < kTicks; ++tick) {
    radio.tune(crowd, 5, tick);
    const bool is_lost = radio.judge(0)[0].fate == Fate::kLoss;
    lost += is_lost ? 1 : 0;
    runs += is_lost && !was_lost ? 1 : 0;
    was_lost = is_lost;
  }
  return {lost / kTicks, lost / runs};
}

TEST(Radio, LosesAtTheStatedRateAndInRunsOfTheStatedLength) {
  using testing::DoubleNear;
  EXPECT_THAT(losses({"radio.loss=0.3"}),
              testing::Pair(DoubleNear(0.3, 0.01), DoubleNear(1 / 0.7, 0.03)));
  EXPECT_THAT(losses({"radio.loss=0.3", "radio.burst=6"}),
              testing::Pair(DoubleNear(0.3, 0.03), DoubleNear(6, 0.5)));
  EXPECT_THAT(losses({"radio.loss=0.5", "radio.burst=2.5"}),
              testing::Pair(DoubleNear(0.5, 0.01), DoubleNear(2.5, 0.08)));
  EXPECT_THAT(losses({"radio.loss=0.5", "radio.burst=50"}),
              testing::Pair(DoubleNear(0.5, 0.06), DoubleNear(50, 8)));
}

TEST(Radio, LossesAreThoseOfTheSecondJudgeWithAndWithoutMemory) {
  for (const char* burst :
       {"radio.burst=0", "radio.burst=1.5", "radio.burst=8", "radio.burst=19", "radio.burst=90"}) {
    const Scenario scenario = scenario_of("toy", {"agents=7", "radio.loss=0.2", burst});
    Random random(1, 0);
    const Crowd crowd(scenario.agents, random, 3);
    Radio radio(scenario);
    RadioJudge judge(scenario, 0);
    LossMemory memory;
    for (std::uint32_t tick = 0; tick < 600; tick += 1 + random.below(3)) {
      judge.look(crowd, tick);
      radio.tune(crowd, scenario.trial_key(0), tick, random.chance(0.7) ? &memory : nullptr);
      const Rows<FateRun> links = radio.all_links();
      std::vector<std::vector<std::uint32_t>> heard(scenario.agents);
      for (std::uint32_t sender = 0; sender < scenario.agents; ++sender) {
        ASSERT_TRUE(std::ranges::equal(links[sender], judge.verdicts(sender))) << burst << tick;
        for (const Link& link : radio.judge(sender)) {
          if (link.fate == Fate::kDelivered) {
            heard[link.receiver].push_back(sender);
          }
        }
      }
      for (std::uint32_t listener = 0; listener < scenario.agents; ++listener) {
        ASSERT_TRUE(std::ranges::equal(radio.audible()[listener], heard[listener]));
      }
    }
  }
}

TEST(Radio, FadesByThePublishedFormula) {
  struct Pair : Space {
    Point position(std::size_t agent) const override { return {0, agent == 0 ? 0 : distance}; }
    std::size_t walls(Point /*from*/, Point /*to*/) const override { return buildings; }
    double distance = 0;
    std::size_t buildings = 0;
  } pair;
  constexpr std::uint32_t kTicks = 10000;
  const Scenario scenario =
      scenario_of("toy", {"agents=2", "radio.model=fading", "radio.range=10"});
  Radio radio(scenario);
  for (const double distance : {0.0, 4.0, 10.0, 15.0}) {
    for (const std::size_t buildings : {0, 2}) {
      pair.distance = distance;
      pair.buildings = buildings;
      double through = 0;
      for (std::uint32_t tick = 0; tick < kTicks; ++tick) {
        radio.tune(pair, 3, tick);
        through += radio.judge(0)[0].fate == Fate::kDelivered ? 1 : 0;
      }
      const double z = (25 * std::log10(10 / distance) - 6 * static_cast<double>(buildings)) / 4;
      EXPECT_NEAR(through / kTicks, std::erfc(-z / std::sqrt(2)) / 2, 0.015) << distance;
    }
  }
}

std::uint64_t count_of(Fate fate, const std::vector<std::string>& overrides) {
  std::vector<std::string> words{"trials=1", "toy.ticks=10", "toy.ragged=false"};
  words.insert(words.end(), overrides.begin(), overrides.end());
  return run_all_trials(scenario_of("toy", words))[0].fates[static_cast<std::size_t>(fate)];
}

TEST(Radio, CountsEachDropByItsCause) {
  // Four ants broadcast in each of ten ticks; the last tick's messages never arrive.
  EXPECT_EQ(count_of(Fate::kDelivered, {}), 9 * 12);
  EXPECT_EQ(count_of(Fate::kDelivered, {"radio.delay=3"}), 6 * 12);
  EXPECT_EQ(count_of(Fate::kRange, {"radio.model=none"}), 10 * 12);
  EXPECT_EQ(count_of(Fate::kLoss, {"radio.loss=1"}), 10 * 12);
  EXPECT_EQ(count_of(Fate::kSize, {"radio.max_bytes=3"}), 10 * 12);
  EXPECT_EQ(count_of(Fate::kSize, {"radio.max_bytes=4"}), 0);
  EXPECT_EQ(count_of(Fate::kDead, {"faults=[{kill=0, at=2, back=4}]"}), 2 * 3);
  EXPECT_EQ(count_of(Fate::kCut, {"faults=[{cut=[[0, 1]], at=2, back=5}]"}), 3 * 8);
  EXPECT_EQ(count_of(Fate::kCongestion, {"radio.capacity=11"}), 9 * 4);
  EXPECT_EQ(count_of(Fate::kDead, {"faults=[{crash=0, rate=1, at=2}]"}), 8 * 3);
}

}  // namespace
}  // namespace muster::test
