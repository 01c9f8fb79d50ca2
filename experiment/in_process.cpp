#include "experiment/in_process.h"

#include <fmt/format.h>

#include <atomic>
#include <chrono>
#include <mutex>
#include <thread>

#include "base/error.h"
#include "base/machine.h"
#include "experiment/local_team.h"

namespace muster {
namespace {

/// Enough for vector code across lanes, and few enough to stay in the cache.
constexpr std::size_t kIdealLanes = 16;
constexpr std::uint32_t kTicksPerProgressReport = 64;

/// What the threads of a run share.
class Run {
 public:
  Run(const Job& job, std::size_t lanes)
      : job_(job), lanes_(lanes), policies_(job.scenario), waiting_(job.trials) {}

  void play_next_batch() {
    try {
      play(locked([&] { return waiting_.take(lanes_); }));
    } catch (...) {
      failed_ = true;
      throw;
    }
  }

 private:
  template <class Work>
  std::invoke_result_t<Work> locked(const Work& work) {
    const std::scoped_lock lock(mutex_);
    return work();
  }

  void play(std::vector<std::uint64_t> trials) {
    const bool saves = job_.sinks.learned && trials.front() == 0;
    std::vector<TrialResult> finished;
    Simulation simulation(job_.scenario, std::move(trials),
                          {.trial = [&](const TrialResult& result) { finished.push_back(result); },
                           .tick = [&](const TickRecord& record) { report(record); }},
                          job_.record);
    LocalTeam team(policies_, simulation);
    const auto start = std::chrono::steady_clock::now();
    double reported = 0;
    while (!simulation.done() && !failed_) {
      team.play_tick();
      if (saves && !finished.empty() && finished.front().trial == 0) {
        locked([&] { job_.sinks.learned(team.save_first_lane()); });
      }
      if (!finished.empty() || simulation.tick() % kTicksPerProgressReport == 0) {
        report(finished, simulation.progress() - reported);
        reported = simulation.progress();
        finished.clear();
      }
      if (job_.pace_hz > 0) {
        std::this_thread::sleep_until(
            start + std::chrono::duration<double>(simulation.tick() / job_.pace_hz));
      }
    }
  }

  void report(const TickRecord& record) {
    if (job_.sinks.tick) {
      locked([&] { job_.sinks.tick(record); });
    }
  }

  void report(const std::vector<TrialResult>& finished, double progress) {
    const std::scoped_lock lock(mutex_);
    for (const TrialResult& result : finished) {
      job_.sinks.trial(result);
    }
    progress_ += progress;
    if (job_.sinks.progress) {
      job_.sinks.progress(progress_);
    }
  }

  const Job& job_;
  std::size_t lanes_;
  LocalPolicies policies_;
  std::atomic<bool> failed_ = false;
  std::mutex mutex_;
  TrialSet waiting_;
  double progress_ = 0;
};

}  // namespace

void refuse_commands(const Scenario& scenario) {
  for (std::size_t slot = 0; slot < scenario.slots(); ++slot) {
    if (!scenario.command_of(slot).empty()) {
      throw InputError("a scenario with a `command` cannot run in-process");
    }
  }
}

RunNotes run_in_process(const Job& job) {
  refuse_commands(job.scenario);
  const std::size_t threads = job.threads == 0 ? available_cores() : job.threads;
  const std::size_t lanes = choose_lanes(job, kIdealLanes, threads);
  if (!job.trials.empty()) {
    Run run(job, lanes);
    parallel_for((job.trials.size() + lanes - 1) / lanes, threads,
                 [&](std::size_t) { run.play_next_batch(); });
  }
  return {.lanes = lanes};
}

std::vector<TrialResult> run_all_trials(const Scenario& scenario, std::size_t lanes,
                                        std::size_t threads) {
  std::vector<TrialResult> results(scenario.trials);
  run_in_process(
      {.scenario = scenario,
       .trials = TrialSet(0, scenario.trials),
       .sinks = {.trial = [&](const TrialResult& result) { results[result.trial] = result; }},
       .lanes = lanes,
       .threads = threads});
  return results;
}

}  // namespace muster
