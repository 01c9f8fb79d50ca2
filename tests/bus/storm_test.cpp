// The protocol under seeded storms. MUSTER_STORMS sets how many.
#include <gmock/gmock.h>

#include <cstdlib>

#include "experiment/in_process.h"
#include "experiment/replay/trial_check.h"
#include "tests/bus/fake_cluster.h"
#include "tests/support/scenarios.h"

namespace muster::test {
namespace {

using Events = std::map<std::string, std::size_t>;

std::uint64_t storms() {
  const char* wanted = std::getenv("MUSTER_STORMS");
  return wanted != nullptr ? std::stoull(wanted) : 400;
}

std::vector<Scenario> scenarios(const std::string& on_fault) {
  std::vector<Scenario> all;
  for (std::vector<std::string> overrides : std::vector<std::vector<std::string>>{
           {"radio.loss=0.2", "radio.delay=1"},
           {"policy=herd"},
           {"policy=herd", R"(faults=[{kill="coordinator", at=2, back=5}, {kill=2, at=4}])"},
           {R"(faults=[{kill=0, at=0, back=3}, {cut=[[1, 2]], at=1, back=6}])"},
           {"policy=parley", "coordinator.policy=relay", "radio.rounds=3", "radio.capacity=30",
            R"(team=[{agents=1, policy="wander"}])",
            R"(faults=[{kill="coordinator", at=2, back=4}, {crash="agents", rate=0.1, down=2}])"},
           {"policy=herd", "toy.fallback=parley", "radio.rounds=2", "radio.delay=1",
            R"(faults=[{crash="coordinator", rate=0.2, down=3}, {crash="agents", rate=0.05}])"}}) {
    overrides.insert(overrides.end(), {"toy.ticks=10", "on_fault=" + on_fault});
    all.push_back(scenario_of("toy", overrides));
  }
  return all;
}

struct Weathered {
  std::map<std::uint64_t, TrialResult> results;
  std::map<std::uint64_t, std::vector<TickRecord>> recordings;
  decltype(FakeCluster::computed) computed;
};

std::size_t count_with(const Events& events, const std::string& text) {
  std::size_t total = 0;
  for (const auto& [line, count] : events) {
    total += line.find(text) != std::string::npos ? count : 0;
  }
  return total;
}

Weathered weather(const Scenario& scenario, std::uint64_t seed, Events& events) {
  Weathered run;
  const Sinks sinks{.trial =
                        [&](const TrialResult& result) {
                          EXPECT_TRUE(run.results.emplace(result.trial, result).second);
                        },
                    .tick =
                        [&](const TickRecord& record) {
                          run.recordings[record.trial].resize(record.tick);
                          run.recordings[record.trial].push_back(record);
                        }};
  FakeCluster cluster({.scenario = scenario,
                       .trials = TrialSet(0, scenario.trials),
                       .sinks = sinks,
                       .lanes = 1 + seed % 5,
                       .threads = 1 + seed / 5 % 3,
                       .record = scenario.trials},
                      seed);
  try {
    cluster.run();
    EXPECT_EQ(run.results.size(), scenario.trials);
  } catch (const std::runtime_error& error) {
    // Lost frames can make a host look dead, so a storm may fell processes too often.
    EXPECT_THAT(error.what(), testing::ContainsRegex("3 times in a row|finished no trial"));
    ++events["gave up"];
  }
  for (const auto& [line, count] : cluster.events) {
    events[line] += count;
  }
  run.computed = std::move(cluster.computed);
  return run;
}

void expect_all_happened(const Events& events, const std::vector<std::string>& also) {
  for (const char* kind : {"lost", "late", "repeated", "cut", "stall", "worker crash", "host crash",
                           "world crash", "was lost with its host", "as planned"}) {
    EXPECT_GT(count_with(events, kind), 0U) << kind;
  }
  for (const std::string& kind : also) {
    EXPECT_GT(count_with(events, kind), 0U) << kind;
  }
  EXPECT_LE(count_with(events, "gave up"), storms() / 100);
}

/// Each recorded action must be one that its slot computed for that very tick.
void expect_no_stale_answers(const Scenario& scenario, const TickRecord& record, Weathered& run) {
  for (std::size_t agent = 0; agent < scenario.agents; ++agent) {
    if (record.absences[agent] == Absence::kNone) {
      EXPECT_TRUE((run.computed[{agent, record.tick}].contains(record.actions[agent])));
    }
  }
  for (const float order : record.orders) {
    EXPECT_TRUE((run.computed[{scenario.agents, record.tick}].contains(order)));
  }
}

std::optional<TrialResult> replay(const Scenario& scenario,
                                  const std::vector<TickRecord>& records) {
  TrialCheck check(scenario, records.front().trial);
  for (const TickRecord& record : records) {
    check.play(record);
  }
  return check.result();
}

TEST(Storm, RetryEndsWithTheUndisturbedResults) {
  const std::vector<Scenario> all = scenarios("retry");
  Events events;
  for (std::uint64_t seed = 0; seed < storms() && !HasFailure(); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    const Scenario& scenario = all[seed % all.size()];
    const std::vector<TrialResult> calm = run_all_trials(scenario, 0, 1);
    for (const auto& [trial, result] : weather(scenario, seed, events).results) {
      EXPECT_EQ(result, calm[trial]);
    }
  }
  expect_all_happened(events, {"the unfinished trials with it", "waiting at tick"});
}

TEST(Storm, ContinueMarksEveryChangedTrialAndStillReplays) {
  const std::vector<Scenario> all = scenarios("continue");
  Events events;
  for (std::uint64_t seed = 0; seed < storms() && !HasFailure(); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    const Scenario& scenario = all[seed % all.size()];
    const std::vector<TrialResult> calm = run_all_trials(scenario, 0, 1);
    Weathered run = weather(scenario, seed, events);
    for (const auto& [trial, result] : run.results) {
      ++events[result.degraded ? "degraded" : "untouched"];
      EXPECT_TRUE(result.degraded || result == calm[trial]);
      EXPECT_EQ(replay(scenario, run.recordings[trial]), result);
      for (const TickRecord& record : run.recordings[trial]) {
        expect_no_stale_answers(scenario, record, run);
      }
    }
  }
  expect_all_happened(events, {"degraded", "untouched", "missed the deadline", "is back"});
}

}  // namespace
}  // namespace muster::test
