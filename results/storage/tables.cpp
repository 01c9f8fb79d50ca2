#include "results/storage/tables.h"

#include <fmt/compile.h>

#include <algorithm>
#include <cmath>

#include "base/error.h"

namespace muster {
namespace {

using Names = std::vector<std::string>;

Names joined(const std::vector<Names>& groups) {
  Names all;
  for (const Names& group : groups) {
    all.insert(all.end(), group.begin(), group.end());
  }
  return all;
}

Names column_names(const Plan& plan, const std::vector<Column>& logs) {
  Names names;
  std::ranges::transform(plan.columns_of(0), std::back_inserter(names), &Column::name);
  std::ranges::transform(logs, std::back_inserter(names), &Column::name);
  return names;
}

Names trial_header(const Plan& plan, const std::vector<Column>& logs) {
  return joined({plan.axes, {"trial", "status"}, column_names(plan, logs), {"digest"}});
}

Names cell_header(const Plan& plan, const std::vector<Column>& logs) {
  Names means = column_names(plan, logs);
  means.erase(means.begin());
  return joined({{"cell"},
                 plan.axes,
                 {"setting", "n", "mean", "low", "high", "sd"},
                 means,
                 {"unfinished", "degraded", "digest"}});
}

Names curve_header(const Plan& plan) {
  return joined({{"cell", "tick", "mean", "low", "high"}, plan.axes});
}

const char* status_of(const TrialResult& result) {
  if (result.degraded) {
    return "degraded";
  }
  return result.finished ? "ok" : "unfinished";
}

template <class Number>
void add_number(std::string& row, Number number) {
  if (std::isfinite(number)) {
    std::array<char, 32> digits;
    row.append(digits.data(), fmt::format_to(digits.data(), FMT_COMPILE("{}"), number));
  }
  row += ',';
}

/// Most columns are counts, and whole numbers are written several times faster.
void add_column(std::string& row, double number) {
  if (!std::signbit(number) && number < 0x1p49 && number == std::floor(number)) {
    add_number(row, static_cast<std::uint64_t>(number));
  } else {
    add_number(row, number);
  }
}

void add_field(std::string& row, const Value& value) { row += csv_field(value) + ','; }

}  // namespace

void check_column_names(const Plan& plan) {
  for (const Names& header : {trial_header(plan, {}), cell_header(plan, {}), curve_header(plan)}) {
    for (const std::string& axis : plan.axes) {
      if (std::ranges::count(header, axis) > 1 || axis.starts_with(kLogPrefix)) {
        throw InputError(fmt::format("sweep.{}: the results have a column of that name", axis));
      }
    }
  }
}

Tables::Tables(const std::string& folder, const Plan& plan, const LogNames& logs)
    : plan_(plan),
      logs_(logs.columns()),
      trials_(folder + "/trials.csv", trial_header(plan, logs_)),
      curve_(folder + "/curve.csv", curve_header(plan)) {
  if (plan.kind != "run") {
    cells_.emplace(folder + "/cells.csv", cell_header(plan, logs_));
  }
  begin_cell(0);
}

void Tables::add_trial(const TrialResult& result) {
  row_ = keys_;
  add_number(row_, result.trial);
  row_.append(status_of(result)) += ',';
  for (const Column& column : columns_) {
    add_column(row_, column.read(result).value_or(kUnknown));
  }
  row_.append(to_hex(result.digest)) += ',';
  trials_.add_row(row_);
}

void Tables::end_cell(const CellSummary& summary, const std::vector<CurvePoint>& curve) {
  curve_rows_ += curve.size();
  for (const CurvePoint& point : curve) {
    row_.clear();
    add_number(row_, cell_);
    add_number(row_, point.tick);
    // Trials give their curves in single precision.
    for (const double number : {point.mean, point.low, point.high}) {
      add_number(row_, static_cast<float>(number));
    }
    curve_.add_row(row_.append(keys_));
  }
  if (cells_) {
    row_ = fmt::format("{},{}", cell_, keys_);
    for (const Value& field : Value::List{summary.setting, summary.trials, summary.mean,
                                          summary.ci95[0], summary.ci95[1], summary.sd}) {
      add_field(row_, field);
    }
    for (const Column& column : std::span(columns_).subspan(1)) {
      const ColumnMean* found = find_named(summary.columns, column.name);
      add_field(row_, found == nullptr ? kUnknown : found->mean);
    }
    for (const Value& field : Value::List{summary.unfinished, summary.degraded, summary.digest}) {
      add_field(row_, field);
    }
    cells_->add_row(row_);
  }
  if (cell_ + 1 < plan_.cells.size()) {
    begin_cell(cell_ + 1);
  }
}

std::uint64_t Tables::finish() {
  trials_.finish();
  curve_.finish();
  if (cells_) {
    cells_->finish();
  }
  return curve_rows_;
}

void Tables::begin_cell(std::size_t cell) {
  cell_ = cell;
  columns_ = plan_.columns_of(cell);
  columns_.insert(columns_.end(), logs_.begin(), logs_.end());
  keys_.clear();
  for (const auto& [key, value] : plan_.cells[cell].keys) {
    add_field(keys_, value);
  }
}

}  // namespace muster
