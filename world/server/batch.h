#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "base/thread_pool.h"
#include "model/job.h"
#include "proto/bus.pb.h"
#include "world/simulation.h"

namespace muster {

/// The lanes that share each frame. All the agents wait while the world computes, so a large batch
/// is cut into parts, each a `Simulation`, which take threads while ticks are long. The calls are
/// those of `Simulation`, with percepts and replies as they are on the wire.
class Batch {
 public:
  /// `job` and `threads` must outlive it.
  Batch(const Job& job, const std::vector<std::uint64_t>& trials, std::size_t parts,
        ThreadPool& threads);

  std::uint32_t tick() const { return leader_->tick(); }
  bool done() const { return running_.empty(); }
  /// The running trials, less their share of the step limit.
  double trials_to_go() const;
  std::vector<std::uint64_t> running_trials() const;
  /// The trials that have ended, in order, until the caller takes them.
  std::vector<TrialResult>& ended() { return ended_; }
  bool crashed_in_first_lane(std::size_t slot) const;
  std::string whereabouts(std::size_t slot, std::optional<std::uint32_t> lane) const;

  Absence absence(std::size_t slot) const { return leader_->inputs().absences[slot]; }
  void set_missed(std::size_t slot);
  void set_talks(std::size_t slot, bool talks);
  bool talking() const { return leader_->talking(); }
  bool asks(std::size_t slot) const { return leader_->asks(slot); }

  void survey();
  void observe();
  void exchange();
  void step();

  /// Replaces what `tick` held with the slot's percepts of the last of those calls.
  void write_percepts(std::size_t slot, wire::Tick& tick) const;
  void write_mind_keys(std::size_t slot, wire::Tick& tick) const;
  /// Throws PolicyError if they break the rules.
  void take_replies(std::size_t slot, const wire::Answer& answer);

 private:
  struct Part {
    std::uint32_t first_lane = 0;
    std::unique_ptr<Simulation> simulation;
    const Percepts* survey = nullptr;
    double seconds = 0;  ///< Of computing, in this tick.
  };

  void for_each_part(const std::function<void(Part&)>& work);
  /// What keeps `whole_` from being cut into the parts' rows; empty if nothing does.
  std::string objection_to_whole(std::size_t slot, std::size_t row_size);

  const Scenario& scenario_;
  ThreadPool& threads_;
  std::mutex sinks_mutex_;
  std::vector<TrialResult> ended_;
  std::vector<Part> parts_;
  std::vector<Part*> running_;
  Simulation* leader_ = nullptr;  ///< A part that is running, or that ran to the last tick.
  bool uses_threads_ = true;
  Replies whole_;
};

}  // namespace muster
