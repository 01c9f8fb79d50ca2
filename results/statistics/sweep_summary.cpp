#include "results/statistics/sweep_summary.h"

#include "results/statistics/comparisons.h"
#include "results/statistics/ranking.h"
#include "results/storage/tables.h"

namespace muster {
namespace {

/// The one pass over all trials. Returns each cell's moments of the metric.
std::vector<Moments> add_cells(const StoredTrials& stored, const std::optional<std::string>& folder,
                               Summary& summary) {
  const Plan& plan = stored.plan();
  std::optional<Tables> tables;
  if (folder) {
    tables.emplace(*folder, plan, stored.log_names());
  }
  std::vector<Moments> metrics;
  Digest digest;
  for (std::size_t cell = 0; cell < plan.cells.size(); ++cell) {
    StoredTrials::Reader trials(stored, cell);
    Tally tally(plan, cell);
    for (std::uint64_t trial = 0; trial < plan.cells[cell].trials; ++trial) {
      const TrialResult result = trials.next();
      tally.add(result);
      if (tables) {
        tables->add_trial(result);
      }
    }
    const CellSummary& added = summary.cells.emplace_back(tally.summary());
    metrics.push_back(tally.metric());
    summary.trials += added.trials;
    summary.agent_steps += added.agent_steps;
    summary.degraded += added.degraded;
    summary.unfinished += added.unfinished;
    digest.add_all(added.digest);
    if (tables) {
      tables->end_cell(added, tally.curve());
    }
  }
  summary.digest = to_hex(digest.value());
  if (tables) {
    summary.curve_rows = tables->finish();
  }
  return metrics;
}

}  // namespace

Summary summarize_sweep(const StoredTrials& stored, const std::optional<std::string>& folder,
                        std::size_t threads) {
  Summary summary = stored.plan().blank_summary();
  static_cast<Effort&>(summary) = stored.effort();
  compare_cells(stored, add_cells(stored, folder, summary), threads, summary);
  if (summary.benchmark) {
    rank_policies(stored, summary, *summary.benchmark);
  }
  return summary;
}

}  // namespace muster
