#include "results/text/text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "results/storage/csv.h"
#include "results/storage/reader.h"
#include "results/text/progress.h"

namespace muster {
namespace {

bool is_numeric(const std::string& field) {
  return field.find_first_not_of("0123456789.,+-<>=e% to") == std::string::npos;
}

/// Never "-0".
std::string rounded(double number, int decimals) {
  const std::string text = fmt::format("{:.{}f}", number, decimals);
  return text.find_first_not_of("-0.") == std::string::npos && text[0] == '-' ? text.substr(1)
                                                                              : text;
}

std::string text_of(const Value& table, std::string_view name) {
  return plain_text(member(table, name));
}

std::string title(const Value& summary) {
  const std::string name = text_of(summary, "name");
  return name.empty() ? "" : name + '\n';
}

std::string direction(const Value& summary) {
  return member(summary, "higher_is_better").flag() ? "higher is better" : "lower is better";
}

std::string messages_line(const Value& messages) {
  if (count_of(messages, "sent") == 0) {
    return "No messages were sent.\n";
  }
  std::vector<std::string> causes;
  for (const auto& [cause, count] : member(messages, "dropped").table()) {
    if (count.integer() > 0) {
      causes.push_back(fmt::format("{} {}", cause, grouped(count.integer())));
    }
  }
  return fmt::format(
      "Messages: {} sent, {} delivered; {}.\n", grouped(count_of(messages, "sent")),
      grouped(count_of(messages, "delivered")),
      causes.empty() ? "none dropped" : fmt::format("dropped by {}", fmt::join(causes, ", ")));
}

std::string closing_lines(const Value& summary) {
  std::string text = caveats_text(summary);
  if (const std::size_t count = count_of(summary, "retries"); count > 0) {
    text += fmt::format("Retries after faults: {}. They do not change the results.\n", count);
  }
  return text + fmt::format("{} and {} in {}; digest {}\n",
                            counted(count_of(summary, "trials"), "trial"),
                            counted(count_of(summary, "agent_steps"), "agent-step"),
                            format_duration(member(summary, "seconds").number()),
                            text_of(summary, "digest"));
}

std::string run_text(const Value& summary) {
  std::vector<TextRow> rows{{"", "mean", "95% interval"}};
  for (const auto& [name, column] : member(summary, "columns").table()) {
    const EstimateText text(column);
    rows.push_back({name, text.mean, text.interval});
  }
  rows[1].push_back(direction(summary));
  return fmt::format("{}{}: policy {}, {}, setting {}, radio {}\n\n{}\n{}{}", title(summary),
                     text_of(summary, "domain"), text_of(summary, "policy"),
                     counted(count_of(summary, "agents"), "agent"), text_of(summary, "setting"),
                     text_of(summary, "radio"), text_table(rows),
                     messages_line(member(summary, "messages")), closing_lines(summary));
}

std::string cells_table(const Value& summary) {
  std::vector<TextRow> rows{texts_of(member(summary, "axes"))};
  rows[0].insert(rows[0].end(), {"setting", "n", text_of(summary, "metric"), "95% interval"});
  for (const Value& cell : member(summary, "cells").list()) {
    const EstimateText text(cell);
    TextRow& row = rows.emplace_back(key_fields(cell));
    row.insert(row.end(),
               {text_of(cell, "setting"), text_of(cell, "trials"), text.mean, text.interval});
    for (const char* flaw : {"unfinished", "degraded"}) {
      if (count_of(cell, flaw) > 0) {
        row.push_back(fmt::format("{} {}", count_of(cell, flaw), flaw));
      }
    }
  }
  return text_table(rows);
}

std::string differences_table(const Value& summary) {
  const Value::List& cells = member(summary, "cells").list();
  const std::string compare = text_of(summary, "compare");
  std::vector<TextRow> rows{texts_of(member(summary, "axes"))};
  std::erase(rows[0], compare);
  rows[0].insert(rows[0].end(), {compare, "difference", "95% interval", "p paired", "p unpaired"});
  for (const Value& difference : member(summary, "differences").list()) {
    const Value& cell = cells.at(count_of(difference, "cell"));
    const Value& baseline = cells.at(count_of(difference, "baseline"));
    const EstimateText text(difference);
    TextRow& row = rows.emplace_back(key_fields(cell, compare));
    row.insert(row.end(), {fmt::format("{} minus {}", text_of(member(cell, "keys"), compare),
                                       text_of(member(baseline, "keys"), compare)),
                           text.mean, text.interval, p_value_text(member(difference, "p_paired")),
                           p_value_text(member(difference, "p_unpaired"))});
    if (member(difference, "across_settings").flag()) {
      row.push_back(fmt::format("across settings: {} and {}", text_of(cell, "setting"),
                                text_of(baseline, "setting")));
    }
    if (count_of(cell, "trials") != count_of(baseline, "trials")) {
      const std::size_t common = std::min(count_of(cell, "trials"), count_of(baseline, "trials"));
      row.push_back("paired over the first " + counted(common, "trial"));
    }
  }
  return rows.size() == 1 ? "" : "Paired differences\n" + text_table(rows) + '\n';
}

std::string sweep_text(const Value& summary) {
  const Value& test = member(summary, "anova");
  const double f = number_or_nan(member(test, "f"));
  const std::string anova = std::isfinite(f) ? fmt::format("ANOVA over all cells: F {:.4g}, p {}\n",
                                                           f, p_value_text(member(test, "p")))
                                             : "";
  return fmt::format("{}{}: mean {} ({})\n\n{}\n{}{}{}", title(summary), text_of(summary, "domain"),
                     text_of(summary, "metric"), direction(summary), cells_table(summary),
                     differences_table(summary), anova, closing_lines(summary));
}

}  // namespace

std::string text_table(const std::vector<TextRow>& rows) {
  std::vector<std::size_t> widths;
  std::set<std::size_t> wordy;
  for (const TextRow& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t column = 0; column < row.size(); ++column) {
      widths[column] = std::max(widths[column], row[column].size());
      if (&row != rows.data() && !is_numeric(row[column])) {
        wordy.insert(column);
      }
    }
  }
  std::string text;
  for (const TextRow& row : rows) {
    for (std::size_t column = 0; column < row.size(); ++column) {
      text += wordy.contains(column) ? fmt::format("  {:<{}}", row[column], widths[column])
                                     : fmt::format("  {:>{}}", row[column], widths[column]);
    }
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

TextRow key_fields(const Value& cell, const std::string& without) {
  TextRow row;
  for (const auto& [key, value] : member(cell, "keys").table()) {
    if (key != without) {
      row.push_back(plain_text(value));
    }
  }
  return row;
}

EstimateText::EstimateText(const Value& mean_value, const Value& bounds) {
  const double number = number_or_nan(mean_value);
  const double low = number_or_nan(bounds.is<Value::List>() ? bounds.list().at(0) : Value());
  const double margin = number - low;
  if (!(margin > 1e-9 * std::abs(number))) {
    mean = fmt::format("{:.6g}", number);
    interval = std::isnan(margin) ? "-" : fmt::format("{0} to {0}", mean);
    return;
  }
  const int decimals = std::clamp(1 - static_cast<int>(std::floor(std::log10(margin))), 0, 12);
  mean = rounded(number, decimals);
  interval = rounded(low, decimals) + " to " + rounded(number + margin, decimals);
}

EstimateText::EstimateText(const Value& estimate)
    : EstimateText(member(estimate, "mean"), member(estimate, "ci95")) {}

std::string p_value_text(const Value& p) {
  const double number = number_or_nan(p);
  if (std::isnan(number)) {
    return "-";
  }
  return number < 1e-4 ? "<0.0001" : fmt::format("{:.4f}", number);
}

std::string grouped(std::uint64_t count) { return fmt::to_string(fmt::group_digits(count)); }

std::string counted(std::uint64_t count, const std::string& noun) {
  return fmt::format("{} {}{}", grouped(count), noun, count == 1 ? "" : "s");
}

std::string caveats_text(const Value& summary) {
  std::string text;
  if (const std::size_t count = count_of(summary, "unfinished"); count > 0) {
    text += fmt::format("{} reached the step limit unfinished, so the mean {} is a lower bound.\n",
                        counted(count, "trial"), text_of(summary, "metric"));
  }
  if (const std::size_t count = count_of(summary, "degraded"); count > 0) {
    text += fmt::format("Degraded: {} went on without an answer that was due.\n",
                        counted(count, "trial"));
  }
  return text;
}

std::string summary_text(const Value& summary) {
  return member(summary, "kind") == "run" ? run_text(summary) : sweep_text(summary);
}

}  // namespace muster
