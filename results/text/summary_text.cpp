#include "results/text/summary_text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "results/statistics/columns.h"
#include "results/storage/csv.h"
#include "results/storage/plan.h"
#include "results/text/progress.h"
#include "results/text/text.h"

namespace muster {
namespace {

/// A remark lists no more cells, or groups of cells, than this.
constexpr std::size_t kMostListed = 8;

std::string title(const Summary& summary) {
  return summary.name.empty() ? "" : summary.name + '\n';
}

std::string direction(const Summary& summary) {
  return summary.higher_is_better ? "higher is better" : "lower is better";
}

std::string messages_line(const MessageCounts& messages) {
  if (messages.sent == 0) {
    return "No messages were sent.\n";
  }
  std::vector<std::string> causes;
  for (const auto& [cause, count] : messages.dropped) {
    if (count > 0) {
      causes.push_back(fmt::format("{} {}", cause, grouped(count)));
    }
  }
  const auto bytes = [](std::optional<std::uint64_t> count) {
    return count ? fmt::format(" ({})", counted(*count, "byte")) : "";
  };
  return fmt::format(
      "Messages: {} sent{}, {} delivered{}; {}.\n", grouped(messages.sent),
      bytes(messages.bytes_sent), grouped(messages.delivered), bytes(messages.bytes_delivered),
      causes.empty() ? "none dropped" : fmt::format("dropped by {}", fmt::join(causes, ", ")));
}

/// Names the keys that the cells share once, as in "policy=claims with agents=7, 10".
std::string cell_names(const Summary& summary, const std::vector<std::size_t>& cells) {
  const Value::Table& first = summary.cells[cells.front()].keys;
  Value::Table common = first;
  for (const std::size_t cell : cells) {
    std::erase_if(common, [&](const auto& key) {
      return std::ranges::count(summary.cells[cell].keys, key) == 0;
    });
  }
  std::vector<std::string> names;
  for (const std::size_t cell : std::span(cells).first(std::min(cells.size(), kMostListed))) {
    Value::Table own = summary.cells[cell].keys;
    std::erase_if(own, [&](const auto& key) { return std::ranges::count(common, key) > 0; });
    const bool continues_list = own.size() == 1 && !names.empty();
    names.push_back(continues_list ? plain_text(own.front().second) : describe_keys(own));
  }
  if (cells.size() > kMostListed) {
    names.push_back(fmt::format("and {} more", grouped(cells.size() - kMostListed)));
  }
  const bool one_key = common.size() + 1 == first.size();
  return fmt::format("{}{}{}", describe_keys(common),
                     common.empty() || cells.size() == 1 ? "" : " with ",
                     fmt::join(names, one_key ? ", " : "; "));
}

void remark_on_faults(const Summary& summary, std::vector<std::string>& remarks) {
  const CellSummary& first = summary.cells.front();
  const bool common = std::ranges::all_of(summary.cells, [&](const CellSummary& cell) {
    return cell.planned_faults == first.planned_faults;
  });
  if (common && !first.planned_faults.empty()) {
    remarks.push_back(fmt::format("Planned faults: {}.", fmt::join(first.planned_faults, "; ")));
  }
  if (summary.kind == "run" && first.without_coordinator > 0) {
    const double percent = 100 * *first.without_coordinator;
    remarks.push_back(
        first.fallback
            ? fmt::format("In {:.3g}% of the ticks there were no orders, and the agents fell back "
                          "on {}.",
                          percent, *first.fallback)
            : fmt::format("In {:.3g}% of the ticks the coordinator was absent.", percent));
  }
}

void remark_on_skew(const Summary& summary, std::vector<std::string>& remarks) {
  std::vector<std::size_t> skewed;
  double needed = 0;
  for (std::size_t place = 0; place < summary.cells.size(); ++place) {
    const CellSummary& cell = summary.cells[place];
    if (is_too_skewed(cell.skewness, cell.trials)) {
      skewed.push_back(place);
      needed = std::max(needed, trials_for_skewness(cell.skewness));
    }
  }
  if (!skewed.empty()) {
    remarks.push_back(fmt::format(
        "The {} has a heavy tail{}, so its interval may be too narrow; it needs at least {} "
        "trials.",
        summary.metric, summary.kind == "run" ? "" : " (" + cell_names(summary, skewed) + ")",
        grouped(100 * static_cast<std::uint64_t>(std::ceil(needed / 100)))));
  }
}

void remark_on_oversized_messages(const Summary& summary, std::vector<std::string>& remarks) {
  std::vector<std::size_t> mute;
  for (std::size_t place = 0; place < summary.cells.size(); ++place) {
    const MessageCounts& messages = summary.cells[place].messages;
    const std::uint64_t* oversized = find_named(messages.dropped, "size");
    if (messages.delivered == 0 && oversized != nullptr && *oversized > 0) {
      mute.push_back(place);
    }
  }
  if (!mute.empty()) {
    remarks.push_back(fmt::format(
        "No message was delivered{}: the policy sends more than radio.max_bytes allows.",
        summary.cells.size() == 1 ? "" : " (" + cell_names(summary, mute) + ")"));
  }
}

std::string closing_lines(const Summary& summary) {
  std::string text;
  for (const std::string& remark : remarks_on(summary)) {
    text += remark + '\n';
  }
  text += caveats_text(summary, summary);
  if (summary.retries > 0) {
    text +=
        fmt::format("Retries after faults: {}. They do not change the results.\n", summary.retries);
  }
  return text + fmt::format("{} and {} in {}; digest {}\n", counted(summary.trials, "trial"),
                            counted(summary.agent_steps, "agent-step"),
                            format_duration(summary.seconds), summary.digest);
}

/// The aspects of the problem besides the setting, as in "travel: free; sight: whole state".
std::string problem_line(const Conditions& cell) {
  std::vector<std::string> aspects;
  for (const auto& [aspect, value] : cell.problem) {
    if (aspect != "setting") {
      aspects.push_back(fmt::format("{}: {}", aspect, value));
    }
  }
  return aspects.empty() ? "" : fmt::format("{}\n", fmt::join(aspects, "; "));
}

std::string run_text(const Summary& summary) {
  const CellSummary& cell = summary.cells.front();
  std::vector<TextRow> rows{{"", "mean", "95% interval"}};
  for (const auto& [name, column] : cell.columns) {
    // The mean of a column of seeds tells nothing.
    if (is_communication_column(name) ||
        (name.ends_with("_seed") && !name.starts_with(kLogPrefix))) {
      continue;
    }
    const EstimateText text(column);
    TextRow& row = rows.emplace_back(TextRow{name, text.mean, text.interval});
    if (column.trials && *column.trials < cell.trials) {
      row.push_back("in " + counted(*column.trials, "trial"));
    }
  }
  if (rows.size() > 1) {
    rows[1].push_back(direction(summary));
  }
  return fmt::format("{}{}: policy {}, {}, setting {}, radio {}\n{}\n{}\n{}{}", title(summary),
                     summary.domain, cell.policy, counted(cell.agents, "agent"), cell.setting,
                     cell.radio, problem_line(cell), text_table(rows), messages_line(cell.messages),
                     closing_lines(summary));
}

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

std::string sweep_text(const Summary& summary) {
  std::string tail;
  if (summary.benchmark) {
    tail = ranking_table(summary, *summary.benchmark);
  } else if (std::isfinite(summary.anova.f)) {
    const bool alike = std::ranges::all_of(summary.cells, [&](const CellSummary& cell) {
      return cell.problem == summary.cells.front().problem;
    });
    tail = fmt::format("ANOVA over all cells{}: F {:.4g}, p {}\n", alike ? "" : ", across settings",
                       summary.anova.f, p_value_text(summary.anova.p));
  }
  return fmt::format("{}{}: mean {} ({})\n\n{}\n{}{}{}", title(summary), summary.domain,
                     summary.metric, direction(summary), cells_table(summary),
                     differences_tables(summary), tail, closing_lines(summary));
}

}  // namespace

std::string summary_text(const Summary& summary) {
  return summary.kind == "run" ? run_text(summary) : sweep_text(summary);
}

std::string caveats_text(const Totals& totals, const Heading& heading) {
  std::string text;
  if (totals.unfinished > 0) {
    // Costs only add up, but the rewards that were still to come may have either sign.
    text +=
        fmt::format("{} reached the step limit unfinished, so the mean {} {}.\n",
                    counted(totals.unfinished, "trial"), heading.metric,
                    heading.higher_is_better ? "covers only the steps played" : "is a lower bound");
  }
  if (totals.degraded > 0) {
    text += fmt::format("Degraded: {} went on without an answer that was due.\n",
                        counted(totals.degraded, "trial"));
  }
  return text;
}

std::vector<std::string> remarks_on(const Summary& summary) {
  std::vector<std::string> remarks;
  if (summary.benchmark && !summary.benchmark->changes.empty()) {
    remarks.push_back(fmt::format("These are not the tasks of version {}: {} changed them.",
                                  summary.benchmark->version,
                                  fmt::join(summary.benchmark->changes, " ")));
  }
  remark_on_faults(summary, remarks);
  remark_on_oversized_messages(summary, remarks);
  const std::size_t groups = summary.identical.size();
  for (const auto& group : std::span(summary.identical).first(std::min(groups, kMostListed))) {
    remarks.push_back(fmt::format("Identical in every trial: {}.", cell_names(summary, group)));
  }
  if (groups > kMostListed) {
    remarks.push_back(fmt::format("The summary's JSON lists {} of identical cells.",
                                  counted(groups - kMostListed, "more group")));
  }
  remark_on_skew(summary, remarks);
  return remarks;
}

}  // namespace muster
