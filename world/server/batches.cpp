#include "world/server/batches.h"

namespace muster {

void Batches::start() {
  const Sinks sinks{.trial = [this](const TrialResult& result) { ended_.push_back(result); },
                    .tick = job_.sinks.tick};
  simulation_ =
      std::make_unique<Simulation>(job_.scenario, waiting_.take(lanes_), sinks, job_.record);
}

bool Batches::wants_minds() const {
  return job_.sinks.learned && !ended_.empty() && ended_.front().trial == 0;
}

void Batches::commit() {
  constexpr std::uint32_t kTicksPerProgressReport = 16;
  for (const TrialResult& result : std::exchange(ended_, {})) {
    job_.sinks.trial(result);
    fruitless_tries_ = 0;
  }
  if (simulation_->done()) {
    simulation_.reset();
  }
  if (!running() || job_.pace_hz > 0 || simulation_->tick() % kTicksPerProgressReport == 0) {
    report_progress();
  }
}

void Batches::abandon() {
  ++fruitless_tries_;
  for (const std::uint32_t lane : simulation_->live_lanes()) {
    waiting_.add(simulation_->trials()[lane], simulation_->trials()[lane] + 1);
  }
  for (const TrialResult& result : std::exchange(ended_, {})) {
    waiting_.add(result.trial, result.trial + 1);
  }
  simulation_.reset();
}

void Batches::report_progress() const {
  if (!job_.sinks.progress) {
    return;
  }
  const auto started = static_cast<double>(job_.trials.size() - waiting_.size());
  const double undone =
      running() ? static_cast<double>(simulation_->trials().size()) - simulation_->progress() : 0;
  job_.sinks.progress(started - undone);
}

}  // namespace muster
