#include "experiment/in_process.h"

#include <fmt/format.h>

#include <atomic>
#include <chrono>
#include <map>
#include <mutex>
#include <thread>

#include "agent/actor.h"
#include "base/error.h"
#include "base/machine.h"
#include "world/simulation.h"

namespace muster {
namespace {

/// Enough for vector code across lanes, and few enough to stay in the cache.
constexpr std::size_t kIdealLanes = 16;
constexpr std::uint32_t kTicksPerProgressReport = 64;

/// One batch: the simulation, and an actor in the place of each process.
class Batch {
 public:
  Batch(const Job& job, const std::map<std::string, PolicyFactory>& factories,
        std::vector<std::uint64_t> trials, Sinks sinks)
      : scenario_(job.scenario),
        simulation_(scenario_, std::move(trials), std::move(sinks), job.record) {
    for (std::size_t slot = 0; slot < scenario_.slots(); ++slot) {
      actors_.emplace_back(factories.at(scenario_.policy_of(slot).name), slot,
                           simulation_.mind_keys(slot), scenario_.memory_of(slot),
                           scenario_.reply_size(slot));
    }
  }

  const Simulation& simulation() const { return simulation_; }

  void tick() {
    if (scenario_.central) {
      play(scenario_.agents, simulation_.survey());
    }
    const std::span<const Percepts> team = simulation_.observe();
    for (std::size_t agent = 0; agent < team.size(); ++agent) {
      play(agent, team[agent]);
    }
    simulation_.step();
  }

  SavedPolicy save_first_lane() {
    std::map<std::size_t, std::string> minds;
    for (std::size_t slot = 0; slot < actors_.size(); ++slot) {
      if (scenario_.runs_main_policy(slot) &&
          !scenario_.faults.dead(slot, simulation_.tick() - 1)) {
        minds[slot] = actors_[slot].save(0);
      }
    }
    return scenario_.saved_policy(std::move(minds));
  }

 private:
  void play(std::size_t slot, const Percepts& percepts) {
    Inputs& inputs = simulation_.inputs();
    if (inputs.absences[slot] != Absence::kNone) {
      actors_[slot].forget();
      return;
    }
    try {
      actors_[slot].act(percepts, inputs.replies[slot]);
    } catch (const std::exception& error) {
      simulation_.blame(slot, error.what());
    }
    simulation_.check(slot);
  }

  const Scenario& scenario_;
  Simulation simulation_;
  std::vector<Actor> actors_;
};

/// What the threads of a run share.
class Run {
 public:
  Run(const Job& job, std::size_t lanes) : job_(job), lanes_(lanes), waiting_(job.trials) {
    for (std::size_t slot = 0; slot < job.scenario.slots(); ++slot) {
      const PolicySpec& policy = job.scenario.policy_of(slot);
      if (!factories_.contains(policy.name)) {
        factories_[policy.name] = policy.build(job.scenario.shared);
      }
    }
  }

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
    Batch batch(job_, factories_, std::move(trials),
                {.trial = [&](const TrialResult& result) { finished.push_back(result); },
                 .tick = [&](const TickRecord& record) { report(record); }});
    const Simulation& simulation = batch.simulation();
    const auto start = std::chrono::steady_clock::now();
    double reported = 0;
    while (!simulation.done() && !failed_) {
      batch.tick();
      if (saves && !finished.empty() && finished.front().trial == 0) {
        locked([&] { job_.sinks.learned(batch.save_first_lane()); });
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
  std::map<std::string, PolicyFactory> factories_;
  std::atomic<bool> failed_ = false;
  std::mutex mutex_;
  TrialSet waiting_;
  double progress_ = 0;
};

}  // namespace

void refuse_commands(const Scenario& scenario) {
  for (const Squad& squad : scenario.squads) {
    if (squad.agents > 0 && !squad.command.empty()) {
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
