#include "results/storage/tables.h"

#include <fmt/compile.h>

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "results/storage/reader.h"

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

Names trial_header(const Plan& plan) {
  Names counts{"steps", "messages_sent", "messages_delivered"};
  for (const std::string_view cause : std::span(kFateNames).subspan(1)) {
    counts.push_back(fmt::format("dropped_{}", cause));
  }
  return joined({plan.axes, {"trial", "status"}, plan.columns, counts, {"digest"}});
}

Names cell_header(const Plan& plan) {
  Names means(plan.columns.begin() + 1, plan.columns.end());
  means.emplace_back("steps");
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

void add_field(std::string& row, const Value& value) { row += csv_field(value) + ','; }

}  // namespace

void check_column_names(const Plan& plan) {
  for (const Names& header : {trial_header(plan), cell_header(plan), curve_header(plan)}) {
    for (const std::string& axis : plan.axes) {
      if (std::ranges::count(header, axis) > 1) {
        throw InputError(fmt::format("sweep.{}: the results have a column of that name", axis));
      }
    }
  }
}

Tables::Tables(const std::string& folder, const Plan& plan)
    : plan_(plan),
      trials_(folder + "/trials.csv", trial_header(plan)),
      curve_(folder + "/curve.csv", curve_header(plan)) {
  if (plan.kind != "run") {
    cells_.emplace(folder + "/cells.csv", cell_header(plan));
  }
  begin_cell(0);
}

void Tables::add_trial(const TrialResult& result) {
  row_ = keys_;
  add_number(row_, result.trial);
  row_.append(status_of(result)) += ',';
  for (const double value : result.values) {
    add_number(row_, value);
  }
  add_number(row_, result.steps);
  add_number(row_, result.messages_sent);
  for (const std::uint64_t count : result.fates) {
    add_number(row_, count);
  }
  row_.append(to_hex(result.digest)) += ',';
  trials_.add_row(row_);
}

void Tables::end_cell(const Value& summary, const Tally& tally) {
  for (const CurvePoint& point : tally.curve(plan_.cells[cell_].curve_stride)) {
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
    const Value::List& interval = member(summary, "ci95").list();
    for (const Value& field :
         {member(summary, "setting"), member(summary, "trials"), member(summary, "mean"),
          interval[0], interval[1], member(summary, "sd")}) {
      add_field(row_, field);
    }
    for (const auto& [name, column] : std::span(member(summary, "columns").table()).subspan(1)) {
      add_field(row_, member(column, "mean"));
    }
    for (const char* name : {"unfinished", "degraded", "digest"}) {
      add_field(row_, member(summary, name));
    }
    cells_->add_row(row_);
  }
  if (cell_ + 1 < plan_.cells.size()) {
    begin_cell(cell_ + 1);
  }
}

void Tables::finish() {
  trials_.finish();
  curve_.finish();
  if (cells_) {
    cells_->finish();
  }
}

void Tables::begin_cell(std::size_t cell) {
  cell_ = cell;
  keys_.clear();
  for (const auto& [key, value] : plan_.cells[cell].keys) {
    add_field(keys_, value);
  }
}

}  // namespace muster
