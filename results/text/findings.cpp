#include "results/text/findings.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "results/storage/csv.h"
#include "results/storage/reader.h"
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

std::string ours_text(const Value& mean, const Value& interval, const Value& cell) {
  if (interval.empty()) {
    return exact_text(mean);
  }
  const EstimateText text(mean, interval);
  return fmt::format("{} ({}){}", text.mean, text.interval,
                     count_of(cell, "unfinished") > 0 ? " *" : "");
}

/// The key whose values stand side by side; may be empty.
std::string pivot_of(const Value& result) {
  const Value& report = member(result, "reproduction");
  const Value* compare = result.find("compare");
  const bool by_comparison = member(report, "values").list().empty() && compare != nullptr &&
                             member(result, "axes").list().size() > 1;
  const Value& each = member(report, "each");
  const Value& pivot = each.empty() && by_comparison ? *compare : each;
  return pivot.empty() ? "" : pivot.text();
}

std::vector<TextRow> value_rows(const Value& result) {
  const Value& report = member(result, "reproduction");
  const Value::List& cells = member(result, "cells").list();
  const std::string pivot = pivot_of(result);
  const auto column_of = [&](const Value& cell) {
    return pivot.empty() ? "ours" : plain_text(member(member(cell, "keys"), pivot));
  };
  const auto row_of = [&](const Value& cell, const Value& measure) {
    TextRow row = key_fields(cell, pivot);
    row.push_back(measure.text());
    return row;
  };
  TextRow names = texts_of(member(result, "axes"));
  std::erase(names, pivot);
  names.emplace_back("measure");
  Grid grid(names);
  for (const Value& value : member(report, "values").list()) {
    const Value& cell = cells.at(count_of(value, "cell"));
    const TextRow row = row_of(cell, member(value, "measure"));
    grid.put(row, "published", exact_text(member(value, "published")));
    grid.put(row, column_of(cell) + (member(value, "calibrated").flag() ? ", calibrated" : ""),
             ours_text(member(value, "ours"), member(value, "ci95"), cell));
  }
  for (const Value& cell : member(report, "values").list().empty() ? cells : Value::List()) {
    const Value& measure = member(report, "measure");
    const Value* columns = cell.find("columns");
    if (const Value* found = columns == nullptr ? nullptr : columns->find(measure.text())) {
      grid.put(row_of(cell, measure), column_of(cell),
               ours_text(member(*found, "mean"), member(*found, "ci95"), cell));
    }
  }
  return grid.rows();
}

std::string introduction(const Value& result) {
  const Value& report = member(result, "reproduction");
  std::vector<std::string> settings;
  std::string trials = "No trials are run.";
  bool unfinished = false;
  for (const Value& cell : member(result, "cells").list()) {
    if (const Value* setting = cell.find("setting")) {
      trials = counted(count_of(cell, "trials"), "trial") + " a cell";
      unfinished = unfinished || count_of(cell, "unfinished") > 0;
      if (std::ranges::count(settings, setting->text()) == 0) {
        settings.push_back(setting->text());
      }
    }
  }
  if (!settings.empty()) {
    trials += fmt::format(", {} {}.", settings.size() == 1 ? "setting" : "across the settings",
                          fmt::join(settings, " and "));
  }
  std::vector<std::string> sentences{
      member(report, "source").text(), trials, member(report, "note").text(),
      unfinished ? "A star marks a lower bound: some trials reached the step limit." : ""};
  sentences[0] += sentences[0].empty() ? "" : ".";
  std::erase(sentences, "");
  return fmt::to_string(fmt::join(sentences, " "));
}

std::string totals(const Value& summary) {
  std::vector<std::string> counts;
  for (const auto& [verdict, count] : member(summary, "verdicts").table()) {
    counts.push_back(fmt::format("{}: {}", verdict, count.integer()));
  }
  const std::vector<std::string> changes = texts_of(member(summary, "changes"));
  return fmt::format(
      "Verdicts{}{}: {}.", member(summary, "quick").flag() ? ", on a tenth of the trials" : "",
      changes.empty()
          ? ""
          : fmt::format(", with the experiments changed by {}", fmt::join(changes, " ")),
      fmt::join(counts, "; "));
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

std::vector<TextRow> claim_rows(const Value& result) {
  Grid grid({"Claim"});
  for (const Value& claim : member(member(result, "reproduction"), "claims").list()) {
    const std::string& when = member(claim, "when").text();
    const std::string& verdict = member(claim, "verdict").text();
    const bool agrees = verdict == "holds" || verdict == "calibrated";
    grid.put({member(claim, "text").text()}, when.empty() ? "Verdict" : when,
             agrees ? verdict : verdict + ": " + member(claim, "evidence").text());
  }
  return grid.rows();
}

}  // namespace

std::string findings_text(const Value& summary) {
  std::string text;
  for (const auto& [name, result] : member(summary, "results").table()) {
    text += fmt::format("{}: {}\n{}\n\n{}\n", name, member(result, "name").text(),
                        introduction(result), text_table(value_rows(result)));
    for (const Value& claim : member(member(result, "reproduction"), "claims").list()) {
      const std::string& when = member(claim, "when").text();
      text += fmt::format("  {:<13}  {}{}\n  {:<13}    {}\n", member(claim, "verdict").text(),
                          member(claim, "text").text(), when.empty() ? "" : " [" + when + "]", "",
                          member(claim, "evidence").text());
    }
    text += '\n';
  }
  return text + totals(summary) + '\n';
}

std::string findings_markdown(const Value& summary) {
  std::string text = "# Findings\n\n" + escaped(totals(summary)) + '\n';
  for (const auto& [name, result] : member(summary, "results").table()) {
    text += fmt::format("\n## {}: {}\n\n{}\n{}{}", escaped(name),
                        escaped(member(result, "name").text()), escaped(introduction(result)),
                        markdown_table(claim_rows(result)), markdown_table(value_rows(result)));
  }
  return text;
}

}  // namespace muster
