#pragma once

#include <deque>
#include <optional>

#include "results/statistics/tally.h"
#include "results/storage/journal.h"
#include "results/storage/plan.h"

namespace muster {

/// The journals of all of a plan's shards, read as one.
class StoredTrials {
 public:
  /// One cell's trials in trial order. Threads may each use their own.
  class Reader {
   public:
    Reader(const StoredTrials& stored, std::size_t cell) : stored_(stored), cell_(cell) {}

    /// Throws if the journals lack it.
    TrialResult next();

   private:
    const StoredTrials& stored_;
    std::size_t cell_;
    std::size_t parts_opened_ = 0;
    std::optional<Journal::Cursor> cursor_;
    TrialOrder order_;
  };

  explicit StoredTrials(const Plan& plan) : plan_(plan) {}

  /// The next shard's.
  Journal& add(Journal journal) { return journals_.emplace_back(std::move(journal)); }

  const Plan& plan() const { return plan_; }
  Effort effort() const;
  LogNames log_names() const;

 private:
  const Plan& plan_;
  std::deque<Journal> journals_;
};

}  // namespace muster
