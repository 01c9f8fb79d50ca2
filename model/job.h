#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <vector>

#include "model/scenario/scenario.h"
#include "model/trial.h"

namespace muster {

/// Trial numbers, kept as ranges so that a billion of them cost nothing.
class TrialSet {
 public:
  TrialSet() = default;
  TrialSet(std::uint64_t begin, std::uint64_t end) { add(begin, end); }

  /// Adds the trials from `begin` up to, but without, `end`. None may be in the set.
  void add(std::uint64_t begin, std::uint64_t end);
  void remove(std::uint64_t trial);
  /// Removes and returns the lowest `count` trials, or all if there are fewer.
  std::vector<std::uint64_t> take(std::size_t count);

  bool contains(std::uint64_t trial) const;
  std::uint64_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  /// End by begin.
  const std::map<std::uint64_t, std::uint64_t>& ranges() const { return ranges_; }

 private:
  std::map<std::uint64_t, std::uint64_t> ranges_;
  std::uint64_t size_ = 0;
};

/// Where a run's output goes. Calls never overlap, and one that throws ends the run. All but
/// `trial` are optional.
struct Sinks {
  /// Once for each trial, as it finishes, in any order.
  std::function<void(const TrialResult&)> trial;
  /// Each tick of the recorded trials, before their result. A retried trial starts again at tick 0.
  std::function<void(const TickRecord&)> tick;
  /// The minds that trial 0 ended with, before its result.
  std::function<void(const SavedPolicy&)> learned;
  /// How many of the job's trials are done, counting the running ones in part.
  std::function<void(double trials)> progress;
  /// Each line about an unplanned fault, which has gone to standard error too.
  std::function<void(const std::string&)> fault;
};

struct Job {
  const Scenario& scenario;
  TrialSet trials;
  Sinks sinks;
  std::size_t lanes = 0;                    ///< 0 picks a count.
  std::size_t threads = 0;                  ///< 0 uses every core that the process may use.
  std::uint64_t record = 0;                 ///< Trials with a lower number go to `sinks.tick`.
  double pace_hz = 0;                       ///< 0 runs at full speed.
  std::optional<std::uint16_t> watch_port;  ///< Serve the live page there; 0 picks a free port.
};

/// Logs an unplanned fault, and passes the line on to the job's sink.
void report_fault(const Job& job, std::string_view who, const std::string& line);

struct RunNotes {
  std::size_t lanes = 0;
  std::size_t retries = 0;
};

/// Runs a job to its end, in this process or as many.
using Runner = std::function<RunNotes(const Job&)>;

/// The job's lane count: its own, or else up to `ideal`, within the memory budget and so that
/// `workers` get even shares. Throws InputError if the lanes cannot fit the machine.
std::size_t choose_lanes(const Job& job, std::size_t ideal, std::size_t workers);

}  // namespace muster
