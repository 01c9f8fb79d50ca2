#include "results/storage/run_results.h"

namespace muster {

RunResults::RunResults(const Scenario& scenario, Plan plan,
                       const std::optional<std::string>& folder, bool resume)
    : plan_(std::move(plan)), missing_(0, scenario.trials), tally_(std::in_place, plan_, 0) {
  if (!folder) {
    return;
  }
  Snapshot snapshot;
  snapshot.add(scenario.settings);
  folder_.emplace(*folder, plan_, snapshot, resume);
  if (folder_->finished()) {
    missing_ = {};
    return;
  }
  journal_.emplace(open_journal(*folder, plan_, 1, Journal::Access::kContinue));
  missing_ = journal_->missing(0, missing_);
  log_names_ = journal_->log_names();
  count_journal();
}

void RunResults::add(const TrialResult& result) {
  const bool has_new_column = log_names_.add(result);
  if (journal_) {
    journal_->add(0, result);
  }
  if (journal_ && has_new_column) {
    count_journal();
  } else {
    count(result);
  }
}

/// Starts the counts and the CSV files afresh, with a column for each name logged so far.
void RunResults::count_journal() {
  order_ = {};
  tally_.emplace(plan_, 0);
  tables_.emplace(folder_->path(), plan_, log_names_);
  Journal::Cursor earlier = journal_->read(0);
  while (const std::optional<TrialResult> result = earlier.next()) {
    count(*result);
  }
}

void RunResults::count(const TrialResult& result) {
  order_.add(result);
  while (const std::optional<TrialResult> next = order_.pop()) {
    tally_->add(*next);
    if (tables_) {
      tables_->add_trial(*next);
    }
  }
}

void RunResults::flush() {
  if (tables_) {
    tables_->flush();
  }
}

Summary RunResults::finish(Effort effort) {
  if (folder_ && folder_->finished()) {
    return *folder_->finished();
  }
  if (tally_->metric().count() != plan_.trials()) {
    throw std::runtime_error("the run ended before all its trials had finished");
  }
  if (journal_) {
    journal_->add(effort);
    effort = journal_->effort();
  }
  Summary summary = plan_.blank_summary();
  static_cast<Totals&>(summary) = summary.cells.emplace_back(tally_->summary());
  static_cast<Effort&>(summary) = effort;
  if (folder_) {
    tables_->end_cell(summary.cells.front(), tally_->curve());
    summary.curve_rows = tables_->finish();
    finish_folder(folder_->path(), summary);
  }
  return summary;
}

void RunResults::give_up() const {
  if (journal_) {
    folder_->give_up(*journal_);
  }
}

}  // namespace muster
