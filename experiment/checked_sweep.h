#pragma once

#include <functional>
#include <optional>
#include <string>

#include "experiment/cells.h"
#include "experiment/sweep.h"
#include "results/storage/folder.h"
#include "results/storage/stored_trials.h"

namespace muster {

/// A sweep whose every cell is a valid scenario that fits the machine.
class CheckedSweep {
 public:
  /// Adds to a summary while the trials are still at hand.
  using Judge = std::function<void(Summary& summary, const StoredTrials&)>;

  /// `compare` names the axis whose values are compared in pairs; if it is empty, the likeliest is
  /// taken. Throws InputError that names the first cell that is wrong.
  CheckedSweep(const Registry& registry, Workers workers, Sweep sweep,
               const std::string& compare = {});

  Plan& plan() { return plan_; }
  const Plan& plan() const { return plan_; }
  const Sweep& sweep() const { return sweep_; }
  /// Each cell records its first `trials` trials, if there is a folder.
  void record(std::uint64_t trials) { record_ = trials; }
  /// Call it before `--resume` or a shard uses a folder, which another release may have begun.
  void go_on_with(const std::string& folder);

  /// Runs all trials that the folder lacks, and returns the summary.
  Summary run(const std::optional<std::string>& folder, bool resume, const std::string& label,
              const Judge& judge = {}) const;
  /// Runs one shard into its journal. Returns how many of the trials it ran were degraded.
  std::size_t run_shard(const std::string& folder, std::size_t shard, bool resume) const;

 private:
  std::size_t fill(Journal& journal, std::size_t shard, const std::string& label,
                   const std::optional<std::string>& folder, bool keep_curves) const;
  std::vector<CellJob> jobs_left(const Journal& journal, std::size_t shard,
                                 const std::optional<std::string>& folder) const;
  /// `longest` is the length of each cell's longest trial.
  void warn_of_late_faults(const std::vector<CellJob>& jobs,
                           const std::vector<std::uint32_t>& longest) const;
  Scenario scenario_of(std::size_t cell) const;

  const Registry& registry_;
  Workers workers_;
  Sweep sweep_;
  Plan plan_;
  std::vector<Demand> demands_;
  std::vector<std::uint32_t> last_faults_;  ///< The tick of each cell's last planned fault.
  std::uint64_t record_ = 0;
};

}  // namespace muster
