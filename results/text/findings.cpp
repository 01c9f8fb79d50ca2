#include "results/text/findings.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

#include "results/storage/csv.h"
#include "results/text/text.h"

namespace muster {
namespace {

/// Rows and columns that appear as their names are first used.
class Grid {
 public:
  explicit Grid(TextRow key_names) : keys_(key_names.size()), rows_{std::move(key_names)} {}

  void put(const TextRow& keys, const std::string& column, std::string text) {
    auto row = std::find_if(rows_.begin() + 1, rows_.end(), [&](const TextRow& other) {
      return std::equal(keys.begin(), keys.end(), other.begin());
    });
    if (row == rows_.end()) {
      row = rows_.insert(row, keys);
    }
    TextRow& header = rows_.front();
    const auto place = static_cast<std::size_t>(
        std::find(header.begin() + static_cast<std::ptrdiff_t>(keys_), header.end(), column) -
        header.begin());
    if (place == header.size()) {
      header.push_back(column);
    }
    row->resize(std::max(row->size(), place + 1));
    (*row)[place] = std::move(text);
  }

  const std::vector<TextRow>& rows() const { return rows_; }

 private:
  std::size_t keys_;
  std::vector<TextRow> rows_;
};

std::string exact_text(const Value& value) {
  if (!value.is<Value::List>()) {
    return value.is<double>() ? fmt::format("{:.8g}", value.number()) : plain_text(value);
  }
  std::vector<std::string> items;
  std::ranges::transform(value.list(), std::back_inserter(items), exact_text);
  return fmt::format("({})", fmt::join(items, " "));
}

std::string estimate_text(const Estimate& estimate, const CellSummary& cell) {
  const EstimateText text(estimate);
  return fmt::format("{} ({}){}", text.mean, text.interval, cell.unfinished > 0 ? " *" : "");
}

/// The key whose values stand side by side; may be empty.
std::string pivot_of(const Summary& result) {
  const Findings& findings = result.reproduction.value();
  const bool by_comparison = findings.values.empty() && result.axes.size() > 1;
  return findings.each.value_or(by_comparison ? result.compare.value_or("") : "");
}

std::vector<TextRow> value_rows(const Summary& result) {
  const Findings& findings = result.reproduction.value();
  const std::string pivot = pivot_of(result);
  const auto column_of = [&](const CellSummary& cell) {
    const Value* level = find_named(cell.keys, pivot);
    return level == nullptr ? "ours" : plain_text(*level);
  };
  const auto row_of = [&](const CellSummary& cell, const std::string& measure) {
    TextRow row = key_fields(cell.keys, pivot);
    row.push_back(measure);
    return row;
  };
  TextRow names = result.axes;
  std::erase(names, pivot);
  names.emplace_back("measure");
  Grid grid(names);
  for (const PublishedValue& value : findings.values) {
    const CellSummary& cell = result.cells[value.cell];
    const TextRow row = row_of(cell, value.measure);
    const double mean = value.ours.is_number() ? value.ours.number() : kUnknown;
    grid.put(row, "published", exact_text(value.published));
    grid.put(row, column_of(cell) + (value.calibrated ? ", calibrated" : ""),
             value.ci95 ? estimate_text({mean, *value.ci95}, cell) : exact_text(value.ours));
  }
  if (!findings.values.empty()) {
    return grid.rows();
  }
  for (const CellSummary& cell : result.cells) {
    if (const ColumnMean* found = find_named(cell.columns, findings.measure)) {
      grid.put(row_of(cell, findings.measure), column_of(cell), estimate_text(*found, cell));
    }
  }
  return grid.rows();
}

std::string trials_sentence(const Summary& result) {
  if (result.trials == 0) {
    return "No trials are run.";
  }
  std::vector<std::string> settings;
  for (const CellSummary& cell : result.cells) {
    if (std::ranges::count(settings, cell.setting) == 0) {
      settings.push_back(cell.setting);
    }
  }
  return fmt::format("{} a cell, {} {}.", counted(result.cells.back().trials, "trial"),
                     settings.size() == 1 ? "setting" : "across the settings",
                     fmt::join(settings, " and "));
}

/// How the cells' problems differ, besides their settings.
std::string unlike_sentence(const Summary& result) {
  std::map<std::string, std::set<std::string>> aspects;
  for (const CellSummary& cell : result.cells) {
    for (const auto& [aspect, value] : cell.problem) {
      aspects[aspect].insert(value);
    }
  }
  std::vector<std::string> unlike;
  for (const auto& [aspect, values] : aspects) {
    if (aspect != "setting" && values.size() > 1) {
      unlike.push_back(fmt::format("{} ({})", aspect, fmt::join(values, "; ")));
    }
  }
  return unlike.empty() ? "" : fmt::format("The cells differ in {}.", fmt::join(unlike, ", "));
}

std::string introduction(const Summary& result) {
  const Findings& findings = result.reproduction.value();
  std::vector<std::string> sentences{
      findings.source.empty() ? "" : findings.source + ".", trials_sentence(result),
      unlike_sentence(result), findings.note,
      result.unfinished > 0
          ? "A star marks a value for which some trials were cut off at the step limit."
          : ""};
  std::erase(sentences, "");
  return fmt::to_string(fmt::join(sentences, " "));
}

std::string totals(const ReproductionSummary& summary) {
  std::vector<std::string> counts;
  for (const auto& [verdict, count] : summary.verdicts) {
    counts.push_back(fmt::format("{}: {}", verdict, count));
  }
  std::string values;
  for (const auto& [group, count] : summary.values) {
    values += fmt::format(" Published values that are met{}: {} of {}.",
                          group.empty() ? "" : " (" + group + ")", count.within, count.published);
  }
  return fmt::format("Verdicts{}{}: {}.{}", summary.quick ? ", on a tenth of the trials" : "",
                     summary.changes.empty() ? ""
                                             : fmt::format(", with the experiments changed by {}",
                                                           fmt::join(summary.changes, " ")),
                     fmt::join(counts, "; "), values);
}

/// Text that Markdown shows as it is.
std::string escaped(const std::string& text) {
  std::string safe;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const bool opens_tag = text[at] == '<' && text[at + 1] != ' ' && text[at + 1] != '=';
    if (opens_tag || std::string_view("\\`*|[&").find(text[at]) != std::string_view::npos) {
      safe += '\\';
    }
    safe += text[at] == '\n' ? ' ' : text[at];
  }
  return safe;
}

std::string markdown_table(std::vector<TextRow> rows) {
  if (rows.size() < 2) {
    return {};
  }
  const std::size_t width = rows.front().size();
  rows.insert(rows.begin() + 1, TextRow(width, "---"));
  std::string table = "\n";
  for (TextRow& row : rows) {
    row.resize(width);
    std::ranges::transform(row, row.begin(), escaped);
    table += fmt::format("| {} |\n", fmt::join(row, " | "));
  }
  return table;
}

std::vector<TextRow> claim_rows(const Summary& result) {
  Grid grid({"Claim"});
  for (const JudgedClaim& claim : result.reproduction.value().claims) {
    const bool agrees = claim.verdict == "holds" || claim.verdict == "calibrated";
    grid.put({claim.text}, claim.when.empty() ? "Verdict" : claim.when,
             agrees ? claim.verdict : claim.verdict + ": " + claim.evidence);
  }
  return grid.rows();
}

}  // namespace

std::string findings_text(const ReproductionSummary& summary) {
  std::string text;
  for (const auto& [name, result] : summary.results) {
    text += fmt::format("{}: {}\n{}\n\n{}\n", name, result.name, introduction(result),
                        text_table(value_rows(result)));
    for (const JudgedClaim& claim : result.reproduction.value().claims) {
      text += fmt::format("  {:<13}  {}{}\n  {:<13}    {}\n", claim.verdict, claim.text,
                          claim.when.empty() ? "" : " [" + claim.when + "]", "", claim.evidence);
    }
    text += '\n';
  }
  return text + totals(summary) + '\n';
}

std::string findings_markdown(const ReproductionSummary& summary) {
  std::string text = "# Findings\n\n" + escaped(totals(summary)) + '\n';
  for (const auto& [name, result] : summary.results) {
    text += fmt::format("\n## {}: {}\n\n{}\n{}{}", escaped(name), escaped(result.name),
                        escaped(introduction(result)), markdown_table(claim_rows(result)),
                        markdown_table(value_rows(result)));
  }
  return text;
}

}  // namespace muster
