#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <vector>

#include "experiment/in_process.h"
#include "results/recordings/recorder.h"
#include "results/recordings/recording.h"
#include "tests/support/scenarios.h"

namespace muster::test {

using Ticks = std::vector<TickRecord>;

/// A test with a results folder of its own.
class Recorded : public testing::Test {
 protected:
  void SetUp() override { ASSERT_NE(mkdtemp(folder_.data()), nullptr); }
  void TearDown() override { std::filesystem::remove_all(folder_); }

  /// The ticks of all the scenario's trials, in the order of a run.
  static Ticks ticks_of(const Scenario& scenario) {
    Ticks ticks;
    run_in_process({.scenario = scenario,
                    .trials = TrialSet(0, scenario.trials),
                    .sinks = {.trial = [](const TrialResult&) {},
                              .tick = [&](const TickRecord& tick) { ticks.push_back(tick); }},
                    .threads = 1,
                    .record = scenario.trials});
    return ticks;
  }

  void record(const Scenario& scenario, const Ticks& ticks) const {
    Recorder recorder(scenario, folder_);
    for (const TickRecord& tick : ticks) {
      recorder.add(tick);
    }
  }

  Ticks read(std::uint64_t trial = 0) const {
    Recording recording(path(trial));
    Ticks ticks;
    while (std::optional<TickRecord> tick = recording.next()) {
      ticks.push_back(*tick);
    }
    return ticks;
  }

  std::string path(std::uint64_t trial = 0) const { return recording_path(folder_, trial); }

  std::string folder_ = testing::TempDir() + "muster-XXXXXX";
};

}  // namespace muster::test
