#pragma once

#include <memory>

#include "model/job.h"
#include "world/server/batch.h"

namespace muster {

/// Takes a job's trials through one `Batch` after another, and reports each trial once,
/// however often a batch is abandoned.
class Batches {
 public:
  Batches(const Job& job, std::size_t lanes);

  bool running() const { return batch_ != nullptr; }
  bool all_done() const { return !running() && waiting_.empty(); }
  Batch& current() const { return *batch_; }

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
  std::size_t most_parts_;
  ThreadPool threads_;
  std::unique_ptr<Batch> batch_;
  std::size_t fruitless_tries_ = 0;
};

}  // namespace muster
