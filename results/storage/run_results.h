#pragma once

#include <optional>
#include <string>

#include "results/storage/folder.h"
#include "results/storage/tables.h"

namespace muster {

/// Collects one scenario's trials as they finish, in any order, and stores them if asked to.
class RunResults {
 public:
  /// `plan` is the scenario's. Throws InputError if the folder cannot be used.
  RunResults(const Scenario& scenario, Plan plan, const std::optional<std::string>& folder,
             bool resume);

  /// The trials that no earlier command has finished.
  const TrialSet& missing() const { return missing_; }
  void add(const TrialResult& result);
  /// Brings trials.csv up to date. The journal always is.
  void flush();
  /// Completes the folder and returns the summary.
  Summary finish(Effort effort);
  /// Call it while an error passes.
  void give_up() const;

 private:
  void count_journal();
  void count(const TrialResult& result);

  Plan plan_;
  TrialSet missing_;
  TrialOrder order_;
  std::optional<Tally> tally_;
  LogNames log_names_;
  std::optional<Folder> folder_;
  std::optional<Journal> journal_;
  std::optional<Tables> tables_;
};

}  // namespace muster
