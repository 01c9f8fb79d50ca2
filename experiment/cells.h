#pragma once

#include <functional>
#include <string>
#include <vector>

#include "model/job.h"

// Running the trials of many scenarios on all cores. Sweeps, reproductions and tuning share it.
namespace muster {

/// Where trials run.
struct Workers {
  std::size_t threads = 1;
  Runner in_process;
  Runner processes;
  /// Throws InputError if the scenario can run in neither way.
  std::function<bool(const Scenario&)> uses_processes;
};

/// What a scenario asks of the workers.
struct Demand {
  bool processes = false;
  std::size_t most_trials = 1;  ///< That one thread may hold in memory at a time.
  bool one_core = false;        ///< Whether its world does nearly all the work of its processes.
};

/// Throws InputError if the scenario does not fit the machine.
Demand assess(const Workers& workers, const Scenario& scenario);

struct CellJob {
  std::string name;  ///< For errors; may be empty.
  TrialSet trials;
  Demand demand;
  /// Called when the cell's turn comes, so that only the running cells take memory.
  std::function<Scenario()> make_scenario;
  std::uint64_t record = 0;  ///< Trials with a lower number are recorded in `folder`.
  std::string folder;
};

/// As `Sinks`, for many cells. Calls never overlap.
struct CellSinks {
  std::function<void(std::size_t cell, const TrialResult&)> trial;
  std::function<void(double trials)> progress;
  /// Optional. Each line starts with its cell's name.
  std::function<void(const std::string&)> fault;
};

/// Runs cells whose processes fill the machine one at a time, and then the rest in pieces that any
/// thread may take. Returns the number of retries.
std::size_t run_cells(const Workers& workers, const std::vector<CellJob>& jobs,
                      const CellSinks& sinks);

/// Calls `work`, and puts the cell's name before the message of an InputError or a PolicyError.
void blame_cell(const std::string& name, const std::function<void()>& work);

}  // namespace muster
