#pragma once

#include <optional>
#include <string>

#include "results/statistics/tally.h"
#include "results/storage/csv.h"
#include "results/storage/plan.h"

namespace muster {

/// The CSV files of a results folder. Cells come one after the other, and trials in their order.
class Tables {
 public:
  Tables(const std::string& folder, const Plan& plan, const LogNames& logs);

  void add_trial(const TrialResult& result);
  /// Ends a cell, with its part of the summary.
  void end_cell(const CellSummary& summary, const std::vector<CurvePoint>& curve);
  /// Lets readers see the trials so far.
  void flush() { trials_.flush(); }
  /// Waits for the disk. Returns the number of rows in curve.csv.
  std::uint64_t finish();

 private:
  void begin_cell(std::size_t cell);

  const Plan& plan_;
  std::vector<Column> logs_;
  CsvFile trials_;
  CsvFile curve_;
  std::optional<CsvFile> cells_;
  std::size_t cell_ = 0;
  std::uint64_t curve_rows_ = 0;
  std::vector<Column> columns_;  ///< The cell's.
  std::string keys_;             ///< The cell's, as fields.
  std::string row_;
};

/// Throws InputError if a swept key has the name of another column.
void check_column_names(const Plan& plan);

}  // namespace muster
