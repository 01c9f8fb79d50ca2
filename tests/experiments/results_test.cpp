#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "base/error.h"
#include "base/files.h"
#include "experiment/in_process.h"
#include "results/storage/csv_reader.h"
#include "results/storage/finished.h"
#include "results/storage/run_results.h"
#include "results/text/progress.h"
#include "results/text/summary_text.h"
#include "results/text/text.h"
#include "tests/support/scenarios.h"

namespace muster {
namespace {

namespace fs = std::filesystem;

class ResultsTest : public testing::Test {
 protected:
  void SetUp() override { ASSERT_NE(mkdtemp(folder_.data()), nullptr); }
  void TearDown() override { fs::remove_all(folder_); }

  /// All that a finished run leaves, as one text.
  std::string finish(RunResults& results, const std::string& name) const {
    results.finish({});
    std::string all;
    for (const char* file : {"trials.csv", "curve.csv", "summary.json"}) {
      all += read_file(fs::path(folder_) / name / file);
    }
    return all;
  }

  std::string finish_missing(const std::string& name) const {
    RunResults results(scenario_, plan_run(scenario_), path(name), true);
    const TrialSet missing = results.missing();
    for (const TrialResult& trial : trials_) {
      if (missing.contains(trial.trial)) {
        results.add(trial);
      }
    }
    return finish(results, name);
  }

  std::vector<TrialResult> shuffled(RandomKey seed) const {
    std::vector<TrialResult> order = trials_;
    Random random(seed, purpose("order"));
    for (std::uint32_t left = order.size(); left > 1; --left) {
      std::swap(order[left - 1], order[random.below(left)]);
    }
    return order;
  }

  std::string path(const std::string& name) const { return folder_ + '/' + name; }

  std::string folder_ = testing::TempDir() + "muster-results-XXXXXX";
  const Scenario scenario_ = test::scenario_of("toy", {"trials=12", "toy.ticks=4"});
  const std::vector<TrialResult> trials_ = run_all_trials(scenario_, 0, 1);
};

TEST_F(ResultsTest, TheOrderOfArrivalChangesNoByte) {
  const std::string expected = finish_missing("in order");
  for (RandomKey seed = 0; seed < 10; ++seed) {
    const std::string name = std::to_string(seed);
    RunResults results(scenario_, plan_run(scenario_), path(name), false);
    for (const TrialResult& trial : shuffled(seed)) {
      results.add(trial);
    }
    EXPECT_EQ(finish(results, name), expected) << seed;
  }
}

TEST_F(ResultsTest, AJournalCutOrDamagedAnywhereResumesToTheSameResults) {
  const std::string expected = finish_missing("whole");
  {
    RunResults results(scenario_, plan_run(scenario_), path("broken"), false);
    for (const TrialResult& trial : shuffled(1)) {
      results.add(trial);
    }
  }
  const std::string journal = read_file(path("broken/journal/trials.bin"));
  for (std::size_t place = 0; place <= journal.size(); place += 23) {
    std::string bytes = journal.substr(0, place);
    if (place % 2 == 1 && place > journal.find('\n')) {
      bytes += '\xff' + journal.substr(place);
    }
    const std::string name = std::to_string(place);
    fs::copy(path("broken"), path(name), fs::copy_options::recursive);
    write_file(path(name + "/journal/trials.bin"), bytes);
    EXPECT_EQ(finish_missing(name), expected) << place;
  }
}

TEST_F(ResultsTest, ResumeKeepsTheTrialsThatCameEarly) {
  {
    RunResults results(scenario_, plan_run(scenario_), path("a"), false);
    for (const std::size_t trial : {7, 0, 11, 8}) {
      results.add(trials_[trial]);
    }
  }
  using Ranges = std::map<std::uint64_t, std::uint64_t>;
  EXPECT_EQ(RunResults(scenario_, plan_run(scenario_), path("a"), true).missing().ranges(),
            Ranges({{1, 7}, {9, 11}}));
}

TEST_F(ResultsTest, ARunningFolderIsRefusedEvenWithResume) {
  const RunResults running(scenario_, plan_run(scenario_), path("a"), false);
  EXPECT_THROW(RunResults(scenario_, plan_run(scenario_), path("a"), false), InputError);
  EXPECT_THROW(RunResults(scenario_, plan_run(scenario_), path("a"), true), InputError);
}

TEST_F(ResultsTest, DegradedTrialsAreCountedAndMarked) {
  RunResults results(scenario_, plan_run(scenario_), path("a"), false);
  for (TrialResult trial : trials_) {
    trial.degraded = trial.trial == 3;
    results.add(trial);
  }
  EXPECT_THAT(finish(results, "a"), testing::AllOf(testing::HasSubstr("\n3,degraded,"),
                                                   testing::HasSubstr("\"degraded\": 1,")));
}

TEST_F(ResultsTest, ANameThatIsLoggedLateGetsItsColumnInEveryRow) {
  const auto finish_in = [&](const std::string& name, std::vector<TrialResult> order) {
    RunResults results(scenario_, plan_run(scenario_), path(name), false);
    for (TrialResult& trial : order) {
      if (trial.trial >= 10) {
        trial.logs = {{"a,b", static_cast<double>(trial.trial)}};
      }
      results.add(trial);
    }
    return finish(results, name);
  };
  EXPECT_EQ(finish_in("a", trials_), finish_in("b", shuffled(3)));
  CsvReader rows(path("a/trials.csv"));
  std::vector<std::string> logged;
  while (rows.next_whole()) {
    logged.push_back(rows.row()[rows.column("log.a,b")]);
  }
  EXPECT_THAT(logged, testing::ElementsAre("", "", "", "", "", "", "", "", "", "", "10", "11"));
  const ColumnMean column = read_summary(path("a")).cells.front().columns.back().second;
  EXPECT_EQ(column.mean, 10.5);
  EXPECT_EQ(column.trials, 2U);
}

TEST_F(ResultsTest, OneExtremeTrialBringsAWarning) {
  for (const double extreme : {1.0, 1e3}) {
    RunResults results(scenario_, plan_run(scenario_), std::nullopt, false);
    for (TrialResult trial : trials_) {
      trial.values[0] = trial.trial == 5 ? extreme : static_cast<double>(trial.trial % 3);
      results.add(trial);
    }
    const std::string text = summary_text(results.finish({}));
    EXPECT_EQ(text.find("has a heavy tail") != std::string::npos, extreme > 1) << text;
  }
}

TEST(LogNamesTest, ANameForEachTrialIsRefused) {
  LogNames names;
  for (std::size_t name = 0; name < LogNames::kMost; ++name) {
    EXPECT_TRUE(names.add({.logs = {{std::to_string(name), 1}}}));
  }
  EXPECT_FALSE(names.add({.logs = {{"7", 1}}}));
  EXPECT_THROW(names.add({.logs = {{"more", 1}}}), PolicyError);
}

TEST(PlanTest, ShardsShareOutEachTrialOnceAndEvenly) {
  Plan plan{.cells = {{.trials = 1}, {.trials = 1}, {.trials = 1}, {.trials = 100}, {.trials = 7}}};
  for (plan.shards = 1; plan.shards < 10; ++plan.shards) {
    for (std::size_t cell = 0; cell < plan.cells.size(); ++cell) {
      std::uint64_t next = 0;
      for (std::size_t part = 0; part < plan.shards; ++part) {
        TrialSet share = plan.share(cell, plan.shard_of(cell, part));
        EXPECT_LE(share.size(), plan.cells[cell].trials / plan.shards + 1);
        for (const std::uint64_t trial : share.take(SIZE_MAX)) {
          EXPECT_EQ(trial, next++);
        }
      }
      EXPECT_EQ(next, plan.cells[cell].trials);
    }
  }
}

TEST(StatisticsTest, VarianceSurvivesALargeOffset) {
  Moments moments;
  for (const double number : {4, 7, 13, 16}) {
    moments.add(1e9 + number);
  }
  EXPECT_NEAR(moments.variance(), 30, 1e-6);
}

TEST(StatisticsTest, SkewnessIsTheStandardizedThirdMoment) {
  Moments moments;
  for (const double number : {0, 4, 0, 0}) {
    moments.add(1e6 + number);
  }
  EXPECT_NEAR(moments.skewness(), 2 / std::sqrt(3), 1e-6);
}

TEST(CsvTest, TextStaysText) {
  EXPECT_EQ(csv_field("=1+1"), "'=1+1");
  EXPECT_EQ(csv_field("a,\"b\""), "\"a,\"\"b\"\"\"");
  EXPECT_EQ(csv_field(-1.5), "-1.5");
}

TEST(CsvTest, FlagsAreSpelledAsRReadsThem) { EXPECT_EQ(csv_field(false), "FALSE"); }

TEST(TextTest, ABoundThatRoundsToZeroHasNoSign) {
  EXPECT_EQ(EstimateText({24.0, {-0.3, 48.3}}).interval, "0 to 48");
  EXPECT_EQ(EstimateText({24.0, {-0.7, 48.7}}).interval, "-1 to 49");
}

TEST(ProgressTest, TheFirstTicksOfABatchGiveNoTimeLeft) {
  // Eight trials at tick 4 of at most 1,000, and later with two of them done.
  EXPECT_EQ(seconds_left(0.032, 8, 2), std::nullopt);
  EXPECT_EQ(seconds_left(2, 8, 6), 18);
  // A long job still gets it soon.
  EXPECT_EQ(seconds_left(100, 1100, 1), 10);
  EXPECT_EQ(seconds_left(0.5, 8, 30), 450);
}

}  // namespace
}  // namespace muster
