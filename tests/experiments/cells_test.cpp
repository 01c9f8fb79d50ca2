#include "experiment/cells.h"

#include <gmock/gmock.h>

#include <atomic>
#include <latch>

#include "experiment/in_process.h"
#include "experiment/labels.h"
#include "tests/support/scenarios.h"

namespace muster {
namespace {

CellJob job_of(const Workers& workers, const Scenario& scenario) {
  return {.trials = TrialSet(0, scenario.trials),
          .demand = assess(workers, scenario),
          .make_scenario = [scenario] { return scenario; }};
}

Workers four_threads() {
  return {.threads = 4, .in_process = run_in_process, .uses_processes = [](const Scenario&) {
            return false;
          }};
}

const CellSinks kIgnore{.trial = [](std::size_t, const TrialResult&) {}, .progress = [](double) {}};

TEST(CellsTest, EachCellGivesTheTrialsOfItsOwnRun) {
  std::vector<CellJob> jobs;
  std::vector<std::vector<TrialResult>> expected;
  std::vector<std::vector<TrialResult>> found;
  for (const char* word : {"trials=1", "trials=700", "policy=herd", "trials=33"}) {
    const Scenario scenario = test::scenario_of("toy", {word});
    jobs.push_back(job_of(four_threads(), scenario));
    expected.push_back(run_all_trials(scenario));
    found.emplace_back(scenario.trials);
  }
  double done = 0;
  run_cells(four_threads(), jobs,
            {.trial = [&](std::size_t cell, const TrialResult& r) { found[cell][r.trial] = r; },
             .progress = [&](double trials) { done = trials; }});
  EXPECT_TRUE(found == expected);
  EXPECT_NEAR(done, 740, 1e-6);
}

TEST(CellsTest, ACellBuildsItsPolicyOnce) {
  Scenario scenario = test::scenario_of("toy", {"trials=500"});
  std::atomic<int> builds = 0;
  PolicySpec& policy = scenario.squads.back().policy;
  policy.build = [&, build = policy.build](const Settings& shared) {
    ++builds;
    return build(shared);
  };
  run_cells(four_threads(), {job_of(four_threads(), scenario)}, kIgnore);
  EXPECT_EQ(builds, 1);
}

// It would hang if fewer than four pieces ran at once.
TEST(CellsTest, AllThreadsWorkOnOneCellAndOnManySmallOnes) {
  for (const std::size_t cells : {1, 4}) {
    std::latch all_busy(4);
    Workers workers = four_threads();
    workers.in_process = [&](const Job&) {
      all_busy.arrive_and_wait();
      return RunNotes();
    };
    const Scenario scenario = test::scenario_of("toy", {cells == 1 ? "trials=4" : "trials=1"});
    run_cells(workers, std::vector(cells, job_of(workers, scenario)), kIgnore);
    EXPECT_TRUE(all_busy.try_wait());
  }
}

TEST(LabelsTest, CommasInBracketsAndQuotesDoNotSplit) {
  const auto split = [](const char* word) { return to_toml(parse_list_word(word).second); };
  EXPECT_EQ(split("a=1,2.5,x"), R"([1, 2.5, "x"])");
  EXPECT_EQ(split("a=[1,2],[[3],[4]]"), "[[1, 2], [[3], [4]]]");
  EXPECT_EQ(split(R"(a="x,\"y",'z,]')"), R"(["x,\"y", "z,]"])");
  EXPECT_EQ(split("a=it's,Bob's"), R"(["it's", "Bob's"])");
  EXPECT_EQ(split("a=[{b=1,c=2}]"), "[[{b = 1, c = 2}]]");
}

}  // namespace
}  // namespace muster
