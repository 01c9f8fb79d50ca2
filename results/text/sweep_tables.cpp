#include "results/text/sweep_tables.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "results/statistics/columns.h"
#include "results/storage/csv.h"
#include "results/text/text.h"

namespace muster {
namespace {

/// Besides the metric, a sweep's table has what was logged, and a benchmark's has the bytes.
std::vector<std::string> further_columns(const Summary& summary) {
  std::vector<std::string> names;
  for (const CellSummary& cell : summary.cells) {
    for (const auto& [name, column] : cell.columns) {
      const bool shown =
          name.starts_with(kLogPrefix) || (summary.benchmark && name == "bytes_sent");
      if (shown && std::ranges::count(names, name) == 0) {
        names.push_back(name);
      }
    }
  }
  return names;
}

std::string marks_of(const CellSummary& cell, bool among_rivals) {
  std::vector<std::string> marks;
  if (cell.bound && among_rivals) {
    marks.emplace_back("a bound: it sees everything");
  }
  if (cell.without_coordinator > 0) {
    marks.push_back(fmt::format("{:.3g}% of ticks without {}", 100 * *cell.without_coordinator,
                                cell.fallback ? "orders, on " + *cell.fallback : "coordinator"));
  }
  if (cell.unfinished > 0) {
    marks.push_back(fmt::format("{} unfinished", cell.unfinished));
  }
  if (cell.degraded > 0) {
    marks.push_back(fmt::format("{} degraded", cell.degraded));
  }
  return fmt::to_string(fmt::join(marks, "; "));
}

/// Collects the reasons for which differences are marked, each once.
class Footnotes {
 public:
  explicit Footnotes(const Heading& heading)
      : cut_off_(heading.higher_is_better ? "cut off" : "lower bound") {}

  /// Such as "across settings [1] [2]".
  std::string mark(const Difference& difference) {
    std::vector<std::string> kinds;
    if (difference.across_settings) {
      kinds.emplace_back("across settings");
    }
    if (difference.lower_bound) {
      kinds.emplace_back(cut_off_);
    }
    std::string text = fmt::to_string(fmt::join(kinds, ", "));
    for (const std::string& reason : difference.reasons) {
      const std::size_t place = std::ranges::find(notes_, reason) - notes_.begin();
      if (place == notes_.size()) {
        notes_.push_back(reason);
      }
      text += fmt::format(" [{}]", place + 1);
    }
    return text;
  }

  std::string text() const {
    std::string text;
    for (std::size_t place = 0; place < notes_.size(); ++place) {
      text += fmt::format("  [{}] {}\n", place + 1, notes_[place]);
    }
    return text;
  }

 private:
  const char* cut_off_;
  std::vector<std::string> notes_;
};

TextRow pair_fields(const Summary& summary, const Difference& difference) {
  const auto level = [&](std::size_t cell) {
    const Value* value = find_named(summary.cells[cell].keys, summary.compare.value_or(""));
    return value == nullptr ? "" : plain_text(*value);
  };
  TextRow row = key_fields(summary.cells[difference.cell].keys, summary.compare.value_or(""));
  row.push_back(fmt::format("{} minus {}", level(difference.cell), level(difference.baseline)));
  return row;
}

}  // namespace

std::string cells_table(const Summary& summary) {
  const std::vector<std::string> further = further_columns(summary);
  const bool has_rivals = !std::ranges::all_of(summary.cells, &Conditions::bound);
  std::vector<TextRow> rows{summary.axes};
  rows[0].insert(rows[0].end(), {"setting", "n", summary.metric, "95% interval"});
  rows[0].insert(rows[0].end(), further.begin(), further.end());
  for (const CellSummary& cell : summary.cells) {
    const EstimateText text(cell);
    TextRow& row = rows.emplace_back(key_fields(cell.keys));
    row.insert(row.end(), {cell.setting, std::to_string(cell.trials), text.mean, text.interval});
    for (const std::string& name : further) {
      const ColumnMean* column = find_named(cell.columns, name);
      row.push_back(column == nullptr ? "-" : EstimateText(*column).mean);
    }
    row.push_back(marks_of(cell, has_rivals));
  }
  return text_table(rows);
}

std::string differences_tables(const Summary& summary) {
  TextRow keys = summary.axes;
  std::erase(keys, summary.compare);
  keys.push_back(summary.compare.value_or(""));
  std::vector<TextRow> rows{keys};
  std::vector<TextRow> logged{keys};
  rows[0].insert(rows[0].end(), {"difference", "95% interval", "p paired", "p unpaired"});
  logged[0].insert(logged[0].end(), {"column", "n", "difference", "95% interval", "p paired"});
  Footnotes footnotes(summary);
  for (const Difference& difference : summary.differences) {
    const EstimateText text(difference);
    TextRow& row = rows.emplace_back(pair_fields(summary, difference));
    row.insert(row.end(), {text.mean, text.interval, p_value_text(difference.p_paired),
                           p_value_text(difference.p_unpaired), footnotes.mark(difference)});
    const auto [fewer, more] = std::minmax(summary.cells[difference.cell].trials,
                                           summary.cells[difference.baseline].trials);
    if (fewer != more) {
      row.push_back("paired over the first " + counted(fewer, "trial"));
    }
    for (const auto& [name, column] : difference.columns) {
      const EstimateText gap(column);
      TextRow& log_row = logged.emplace_back(pair_fields(summary, difference));
      log_row.insert(log_row.end(), {name, std::to_string(column.trials.value_or(0)), gap.mean,
                                     gap.interval, p_value_text(column.p_paired)});
    }
  }
  return (rows.size() == 1 ? ""
                           : "Paired differences\n" + text_table(rows) + footnotes.text() + '\n') +
         (logged.size() == 1 ? "" : "Paired differences in logs\n" + text_table(logged) + '\n');
}

std::string ranking_table(const Summary& summary, const Benchmark& benchmark) {
  std::vector<TextRow> rows{
      {"rank", "policy", summary.metric, "95% interval", "ratio to first", "95% interval"}};
  for (const Standing& standing : benchmark.ranking) {
    const EstimateText text(standing);
    const EstimateText ratio(standing.ratio);
    rows.push_back({standing.rank ? std::to_string(*standing.rank) : "-", standing.policy,
                    text.mean, text.interval, ratio.mean, standing.rank == 1 ? "" : ratio.interval,
                    standing.remark});
  }
  return fmt::format("Benchmark version {}: the geometric mean over {}\n{}\n", benchmark.version,
                     counted(benchmark.tasks, "task"), text_table(rows));
}

}  // namespace muster
