#pragma once

#include <memory>
#include <vector>

#include "model/job.h"
#include "world/simulation.h"

namespace muster {

/// Takes a job's trials through one `Simulation` after another, and reports each trial once,
/// however often a batch is abandoned.
class Batches {
 public:
  Batches(const Job& job, std::size_t lanes) : job_(job), lanes_(lanes), waiting_(job.trials) {}

  bool running() const { return simulation_ != nullptr; }
  bool all_done() const { return !running() && waiting_.empty(); }
  Simulation& simulation() const { return *simulation_; }

  void start();
  /// Whether the last step ended the trial whose minds the job wants.
  bool wants_minds() const;
  /// Reports the trials that the last step ended, and ends the batch if none is left.
  void commit();
  /// Ends the batch. Its unreported trials will run again.
  void abandon();
  /// How often a batch was abandoned since a trial was last reported.
  std::size_t fruitless_tries() const { return fruitless_tries_; }

 private:
  void report_progress() const;

  const Job& job_;
  std::size_t lanes_;
  TrialSet waiting_;
  std::unique_ptr<Simulation> simulation_;
  std::vector<TrialResult> ended_;
  std::size_t fruitless_tries_ = 0;
};

}  // namespace muster
