#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/digest.h"
#include "model/trial.h"
#include "results/storage/plan.h"

namespace muster {

/// Takes results in any order and gives them out in trial order. It holds only those that are
/// early.
class TrialOrder {
 public:
  void add(TrialResult result);
  /// The next trial, if it has come.
  std::optional<TrialResult> pop();

 private:
  std::uint64_t next_ = 0;
  std::map<std::uint64_t, TrialResult> early_;
};

struct CurvePoint {
  std::uint64_t tick = 0;
  double mean = 0;
  double low = 0;  ///< The 95% interval; not a number for one trial.
  double high = 0;
};

/// The statistics and the digest of one scenario's trials, which must come in trial order.
class Tally {
 public:
  Tally(const Plan& plan, std::size_t cell);

  void add(const TrialResult& result);

  const Moments& metric() const { return moments_.front(); }
  CellSummary summary() const;
  std::vector<CurvePoint> curve() const;

 private:
  struct Sums {
    double values = 0;
    double squares = 0;
  };

  const PlannedCell& cell_;
  bool counts_bytes_;
  std::vector<Column> columns_;
  std::vector<Moments> moments_;  ///< For each column.
  std::map<std::string, Moments> logs_;
  /// Plain sums, because a trial counts as 0 after its end without being visited.
  std::vector<Sums> curve_;
  Digest digest_;
  std::uint64_t steps_ = 0;
  std::uint64_t degraded_ = 0;
  std::uint64_t unfinished_ = 0;
  std::uint64_t messages_sent_ = 0;
  std::uint64_t bytes_sent_ = 0;
  std::uint64_t bytes_delivered_ = 0;
  std::uint64_t coordinator_absent_ = 0;
  decltype(TrialResult::fates) fates_{};
};

}  // namespace muster
