// Seeded scenarios that mix every rule of the radio, held to the verifier's independent judge.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include "experiment/replay/trial_check.h"
#include "proto/convert_results.h"
#include "tests/recordings/recorded.h"

namespace muster::test {
namespace {

using Words = std::vector<std::string>;

class RadioRules : public Recorded {};

Words draw_scenario(std::uint32_t seed) {
  Random random(seed, purpose("scenario"));
  const auto one_of = [&](const Words& words) {
    return words[random.below(static_cast<std::uint32_t>(words.size()))];
  };
  const std::string leader = one_of({"coordinator.policy=none", "coordinator.policy=relay",
                                     "coordinator.policy=relay", "policy=herd"});
  Words faults{one_of({"{kill=1, at=2, back=5}", "{cut=[[0, 2]], at=3, back=6}"}),
               one_of({R"({crash="agents", rate=0})", R"({crash="agents", rate=0.1, down=2})",
                       R"({crash="agents", rate=0.05})", "{crash=2, rate=0.5, down=1, at=4}"})};
  if (!leader.ends_with("none")) {
    faults.push_back(one_of(
        {R"({crash="coordinator", rate=0.3, down=3})", R"({cut=[["coordinator", 1]], at=5})"}));
  }
  return {fmt::format("seed={}", seed),
          "trials=3",
          "toy.ticks=12",
          "policy=parley",
          "toy.fallback=parley",
          leader,
          leader.ends_with("relay") ? "coordinator.position=[9, 0]" : "name=no relay",
          fmt::format("agents={}", 3 + random.below(6)),
          fmt::format(R"(team=[{{agents={}, policy="wander"}}])", random.below(3)),
          fmt::format("faults=[{}]", fmt::join(faults, ", ")),
          "radio.model=" + one_of({"all", "all", "radius", "line-of-sight", "fading"}),
          "radio.range=" + one_of({"0", "4", "9"}),
          "radio.rounds=" + one_of({"1", "2", "4"}),
          "radio.delay=" + one_of({"0", "0", "1", "3"}),
          "radio.capacity=" + one_of({"0", "1", "10", "25"}),
          "radio.max_bytes=" + one_of({"6", "100"}),
          "radio.loss=" + one_of({"0", "0.3"}),
          "radio.burst=" + one_of({"0", "4"})};
}

TEST_F(RadioRules, HoldInEveryMixture) {
  TrialResult seen;
  for (std::uint32_t seed = 0; seed < 100 && !HasFailure(); ++seed) {
    const Words words = draw_scenario(seed);
    SCOPED_TRACE(fmt::format("{}", fmt::join(words, " ")));
    const Scenario scenario = scenario_of("toy", words);
    std::map<std::uint64_t, TrialCheck> checks;
    for (const TickRecord& tick : ticks_of(scenario)) {
      ASSERT_EQ(from_wire(to_wire(tick)), tick);
      checks.try_emplace(tick.trial, scenario, tick.trial).first->second.play(tick);
    }
    // Alone in its batch and unrecorded, a trial takes other paths to the same result.
    for (const TrialResult& result : run_all_trials(scenario, 1, 1)) {
      EXPECT_EQ(result, checks.at(result.trial).result());
      std::ranges::transform(seen.fates, result.fates, seen.fates.begin(), std::plus());
    }
  }
  EXPECT_THAT(seen.fates, testing::Each(testing::Gt(0)));
}

TEST_F(RadioRules, ACrashIsAKillInOneLane) {
  for (const char* who : {"1", "\"coordinator\""}) {
    for (const char* leader : {"coordinator.policy=relay", "policy=herd"}) {
      const auto results = [&](const std::string& fault) {
        return run_all_trials(scenario_of(
            "toy", {"policy=parley", leader, "radio.rounds=2", "faults=[{" + fault + "}]"}));
      };
      EXPECT_EQ(results(fmt::format("crash={}, rate=1, at=3, back=4, down=4", who)),
                results(fmt::format("kill={}, at=3, back=7", who)));
    }
  }
}

TEST_F(RadioRules, AgentsCrashAtTheirRateAndStayDownForTheirTime) {
  const Scenario scenario =
      scenario_of("toy", {"trials=10", "toy.ticks=400", "toy.ragged=false", "radio.model=none",
                          R"(faults=[{crash="agents", rate=0.05, down=6}])"});
  double down = 0;
  double all = 0;
  for (const TickRecord& tick : ticks_of(scenario)) {
    down += static_cast<double>(std::ranges::count(tick.absences, Absence::kCrashed));
    all += static_cast<double>(tick.absences.size());
  }
  // Each outage of 6 ticks follows a mean of 19 without a crash.
  EXPECT_NEAR(down / all, 6.0 / (6 + 19), 0.02);
}

TEST_F(RadioRules, CongestionFavoursNoSender) {
  const Scenario scenario = scenario_of(
      "toy", {"trials=1", "agents=5", "toy.ticks=1001", "toy.ragged=false", "radio.capacity=7"});
  std::vector<int> delivered(scenario.agents);
  for (const TickRecord& tick : ticks_of(scenario)) {
    for (const ArrivedMessage& message : tick.arrivals) {
      for (const FateRun& run : message.fates) {
        delivered[message.sender] += run.fate == Fate::kDelivered ? static_cast<int>(run.count) : 0;
      }
    }
  }
  // Each receiver has room for one of the four messages of 4 bytes.
  EXPECT_THAT(delivered, testing::Each(testing::AllOf(testing::Gt(900), testing::Lt(1100))));
}

}  // namespace
}  // namespace muster::test
