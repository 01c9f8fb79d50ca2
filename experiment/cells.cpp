#include "experiment/cells.h"

#include <algorithm>
#include <atomic>
#include <memory>
#include <mutex>
#include <optional>

#include "base/error.h"
#include "base/limits.h"
#include "base/machine.h"
#include "results/recordings/recorder.h"

namespace muster {
namespace {

/// A piece is at least one full batch of lanes, and at most what makes its start cheap.
constexpr std::size_t kSmallestPiece = 16;
constexpr std::size_t kLargestPiece = 512;
constexpr std::size_t kSmallestStart = 200;

std::string naming(const std::string& cell) { return cell.empty() ? "" : "with " + cell + ": "; }

/// Lets the pieces of a cell share one build of the policy, which may be a whole MDP solution.
void build_once(PolicySpec& policy) {
  struct Built {
    std::mutex mutex;
    PolicyFactory factory;
  };
  policy.build = [build = policy.build, built = std::make_shared<Built>()](const Settings& shared) {
    const std::scoped_lock lock(built->mutex);
    if (!built->factory) {
      built->factory = build(shared);
    }
    return PolicyFactory([built](const Seat& seat) { return built->factory(seat); });
  };
}

/// Hands out a cell's trials in pieces. Its scenario lives from the first piece to the last.
class Pieces {
 public:
  Pieces(const CellJob& job, std::size_t size) : job_(job), size_(size), waiting_(job.trials) {}

  std::size_t count() const { return (job_.trials.size() + size_ - 1) / size_; }

  std::pair<std::shared_ptr<const Scenario>, TrialSet> take() {
    const std::scoped_lock lock(mutex_);
    if (!scenario_) {
      scenario_ = std::make_shared<Scenario>(job_.make_scenario());
      for (Squad& squad : scenario_->squads) {
        build_once(squad.policy);
      }
      if (scenario_->central) {
        build_once(*scenario_->central);
      }
      if (scenario_->coordinator) {
        build_once(*scenario_->coordinator);
      }
    }
    TrialSet piece;
    for (const std::uint64_t trial : waiting_.take(size_)) {
      piece.add(trial, trial + 1);
    }
    return {waiting_.empty() ? std::move(scenario_) : scenario_, std::move(piece)};
  }

 private:
  const CellJob& job_;
  std::size_t size_;
  std::mutex mutex_;
  TrialSet waiting_;
  std::shared_ptr<Scenario> scenario_;
};

class Pool {
 public:
  Pool(const Workers& workers, const std::vector<CellJob>& jobs, const CellSinks& sinks)
      : workers_(workers), jobs_(jobs), sinks_(sinks) {}

  std::size_t run_as_processes(std::size_t cell) {
    std::size_t retries = 0;
    blame_cell(jobs_[cell].name, [&] {
      const Scenario scenario = jobs_[cell].make_scenario();
      retries =
          run(workers_.processes, cell, job_of(cell, scenario, jobs_[cell].trials, 0)).retries;
    });
    return retries;
  }

  std::size_t run_in_pieces(const std::vector<std::size_t>& cells) {
    std::uint64_t all_trials = 0;
    for (const std::size_t cell : cells) {
      all_trials += jobs_[cell].trials.size();
    }
    std::vector<std::unique_ptr<Pieces>> pieces;
    std::vector<std::size_t> ends{0};
    for (const std::size_t cell : cells) {
      pieces.push_back(std::make_unique<Pieces>(jobs_[cell], piece_size(jobs_[cell], all_trials)));
      ends.push_back(ends.back() + pieces.back()->count());
    }
    std::atomic<std::size_t> retries = 0;
    parallel_for(ends.back(), workers_.threads, [&](std::size_t piece) {
      const std::size_t place = std::ranges::upper_bound(ends, piece) - ends.begin() - 1;
      blame_cell(jobs_[cells[place]].name, [&] {
        const auto [scenario, trials] = pieces[place]->take();
        const Runner& runner =
            jobs_[cells[place]].demand.processes ? workers_.processes : workers_.in_process;
        retries += run(runner, cells[place], job_of(cells[place], *scenario, trials, 1)).retries;
      });
    });
    return retries;
  }

 private:
  /// Several pieces for each thread, as one cell may cost more than all the others.
  std::size_t piece_size(const CellJob& job, std::uint64_t all_trials) const {
    if (job.demand.processes) {
      // Starting a Python world takes a second, so only a long cell is worth dividing.
      const std::size_t parts =
          std::clamp<std::size_t>(job.trials.size() / kSmallestStart, 1, workers_.threads);
      const std::size_t share = (job.trials.size() + parts - 1) / parts;
      return std::min<std::size_t>(share, (all_trials + workers_.threads - 1) / workers_.threads);
    }
    const std::size_t batches = job.trials.size() / (4 * workers_.threads * kSmallestPiece);
    const std::size_t even_share = (all_trials + workers_.threads - 1) / workers_.threads;
    return std::min(
        {std::max<std::size_t>(batches, 1) * kSmallestPiece, even_share, job.demand.most_trials});
  }

  RunNotes run(const Runner& runner, std::size_t cell, Job job) const {
    std::optional<Recorder> recorder;
    if (job.trials.ranges().begin()->first < jobs_[cell].record) {
      recorder.emplace(job.scenario, jobs_[cell].folder);
      job.record = jobs_[cell].record;
      job.sinks.tick = [&](const TickRecord& record) { recorder->add(record); };
    }
    return runner(job);
  }

  Job job_of(std::size_t cell, const Scenario& scenario, TrialSet trials, std::size_t threads) {
    const auto trial = [this, cell](const TrialResult& result) {
      const std::scoped_lock lock(mutex_);
      sinks_.trial(cell, result);
    };
    const auto progress = [this, reported = 0.0](double done) mutable {
      const std::scoped_lock lock(mutex_);
      done_ += done - std::exchange(reported, done);
      sinks_.progress(done_);
    };
    const auto fault = [this, cell](const std::string& line) {
      if (sinks_.fault) {
        const std::scoped_lock lock(mutex_);
        sinks_.fault(naming(jobs_[cell].name) + line);
      }
    };
    return {.scenario = scenario,
            .trials = std::move(trials),
            .sinks = {.trial = trial, .progress = progress, .fault = fault},
            .threads = threads};
  }

  const Workers& workers_;
  const std::vector<CellJob>& jobs_;
  const CellSinks& sinks_;
  std::mutex mutex_;
  double done_ = 0;
};

}  // namespace

Demand assess(const Workers& workers, const Scenario& scenario) {
  const Job endless{.scenario = scenario, .trials = TrialSet(0, limits::kTrials)};
  return {workers.uses_processes(scenario),
          choose_lanes(endless, kLargestPiece, std::min(workers.threads, scenario.trials)),
          scenario.rules.external};
}

std::size_t run_cells(const Workers& workers, const std::vector<CellJob>& jobs,
                      const CellSinks& sinks) {
  Pool pool(workers, jobs, sinks);
  std::size_t retries = 0;
  std::vector<std::size_t> threaded;
  for (std::size_t cell = 0; cell < jobs.size(); ++cell) {
    if (jobs[cell].trials.empty()) {
      continue;
    }
    if (jobs[cell].demand.processes && !jobs[cell].demand.one_core) {
      retries += pool.run_as_processes(cell);
    } else {
      threaded.push_back(cell);
    }
  }
  return retries + pool.run_in_pieces(threaded);
}

void blame_cell(const std::string& name, const std::function<void()>& work) {
  try {
    work();
  } catch (const InputError& error) {
    throw InputError(naming(name) + error.what());
  } catch (const PolicyError& error) {
    throw PolicyError(naming(name) + error.what());
  }
}

}  // namespace muster
