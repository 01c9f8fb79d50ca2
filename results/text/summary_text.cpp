#include "results/text/summary_text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "results/statistics/columns.h"
#include "results/text/progress.h"
#include "results/text/remarks.h"
#include "results/text/sweep_tables.h"
#include "results/text/text.h"

namespace muster {
namespace {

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

}  // namespace muster
