#include "world/server/batches.h"

#include <algorithm>

#include "base/machine.h"

namespace muster {
namespace {

/// Fewer agent-steps in a tick are seldom worth a thread.
constexpr std::size_t kAgentStepsPerPart = 1000;

std::size_t count_parts(const Job& job, std::size_t lanes) {
  // A world in a program of its own is in Python, whose threads only take turns.
  if (job.scenario.domain.program) {
    return 1;
  }
  const std::size_t worthwhile = lanes * job.scenario.agents / kAgentStepsPerPart;
  return job.threads > 0 ? job.threads : std::clamp<std::size_t>(worthwhile, 1, available_cores());
}

}  // namespace

Batches::Batches(const Job& job, std::size_t lanes)
    : job_(job),
      lanes_(lanes),
      waiting_(job.trials),
      most_parts_(count_parts(job, lanes)),
      threads_(most_parts_, ThreadPool::Order::kSameThread) {}

void Batches::start() {
  const std::vector<std::uint64_t> trials = waiting_.take(lanes_);
  batch_ = std::make_unique<Batch>(job_, trials, std::min(most_parts_, trials.size()), threads_);
}

bool Batches::wants_minds() const {
  return job_.sinks.learned && !batch_->ended().empty() && batch_->ended().front().trial == 0;
}

void Batches::commit() {
  constexpr std::uint32_t kTicksPerProgressReport = 16;
  for (const TrialResult& result : std::exchange(batch_->ended(), {})) {
    job_.sinks.trial(result);
    fruitless_tries_ = 0;
  }
  if (batch_->done()) {
    batch_.reset();
  }
  if (!running() || job_.pace_hz > 0 || batch_->tick() % kTicksPerProgressReport == 0) {
    report_progress();
  }
}

void Batches::abandon() {
  ++fruitless_tries_;
  for (const std::uint64_t trial : batch_->running_trials()) {
    waiting_.add(trial, trial + 1);
  }
  for (const TrialResult& result : batch_->ended()) {
    waiting_.add(result.trial, result.trial + 1);
  }
  batch_.reset();
}

void Batches::report_progress() const {
  if (!job_.sinks.progress) {
    return;
  }
  const auto started = static_cast<double>(job_.trials.size() - waiting_.size());
  job_.sinks.progress(started - (running() ? batch_->trials_to_go() : 0));
}

}  // namespace muster
