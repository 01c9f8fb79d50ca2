#include "experiment/reproduce/claims.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "base/names.h"
#include "experiment/labels.h"
#include "experiment/reproduce/rule.h"
#include "model/scenario/key.h"

namespace muster {
namespace {

/// How far from a published mean ours may lie and still reproduce it.
constexpr double kUsualTolerance = 0.15;

std::vector<Key> table_keys() {
  return {{.name = "source", .kind = Kind::kText},
          {.name = "note", .kind = Kind::kText},
          {.name = "facts", .kind = Kind::kText},
          {.name = "measure", .kind = Kind::kText},
          {.name = "chart", .kind = Kind::kChoice, .choices = {"cells", "curve", "none"}},
          {.name = "x", .kind = Kind::kText},
          {.name = "each", .kind = Kind::kText},
          {.name = "calibrated", .kind = Kind::kText},
          {.name = "published", .kind = Kind::kTables},
          {.name = "claims", .kind = Kind::kTables}};
}

/// One table of `reproduce.published`, without its values.
struct PublishedTable {
  std::string where;
  std::optional<std::string> measure;
  double tolerance = kUsualTolerance;
  std::optional<std::string> group;
};
BOOST_DESCRIBE_STRUCT(PublishedTable, (), (where, measure, tolerance, group))

/// One table of `reproduce.claims`.
struct ClaimTable {
  std::string text;
  std::string rule;
  std::string where;
  std::vector<std::string> every;
};
BOOST_DESCRIBE_STRUCT(ClaimTable, (), (text, rule, where, every))

Value::Table conditions_in(const std::string& text) {
  return text.empty() ? Value::Table() : parse_conditions(text);
}

Value::Table as_conditions(Value::Table keys) {
  for (auto& [key, label] : keys) {
    label = Value::List(1, label);
  }
  return keys;
}

/// The combinations of `axes` among the cells that meet the conditions.
std::vector<Value::Table> combinations(const Evidence& evidence, const Value::Table& conditions,
                                       const std::vector<std::string>& axes) {
  std::vector<Value::Table> found;
  for (const std::size_t cell : evidence.cells(conditions)) {
    Value::Table keys;
    for (const std::string& axis : axes) {
      keys.push_back(
          evidence.plan.cells[cell].keys[match_name(axis, evidence.plan.axes, "swept key")]);
    }
    if (std::ranges::find(found, keys) == found.end()) {
      found.push_back(std::move(keys));
    }
  }
  return found;
}

Value::Table joined(Value::Table first, const Value::Table& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

/// Judges the claims for one value of the key `each`.
class Round {
 public:
  Round(const Evidence& evidence, const Value::List& facts, Value::Table keys, bool calibrated,
        Findings& findings)
      : evidence_(evidence),
        facts_(facts),
        keys_(std::move(keys)),
        calibrated_(calibrated),
        findings_(findings) {}

  void judge_published(const Value& written) {
    Value rest = written;
    std::erase_if(rest.table(), [](const auto& entry) { return entry.first == "values"; });
    const auto table = from_value<PublishedTable>(
        conform_table({{.name = "where", .kind = Kind::kText},
                       {.name = "measure", .kind = Kind::kText},
                       {.name = "tolerance", .kind = Kind::kNumber, .low = 0},
                       {.name = "group", .kind = Kind::kText}},
                      rest));
    const std::string& where = table.where;
    const std::string measure = table.measure.value_or(findings_.measure);
    const double tolerance = table.tolerance;
    const std::vector<std::size_t> cells = evidence_.cells(scope(where));
    const Value* values = written.find("values");
    if (values == nullptr || !values->is<Value::List>() || values->list().size() != cells.size()) {
      throw InputError(fmt::format("`values` must list {}, one for each cell", cells.size()));
    }
    std::vector<Comparison> comparisons;
    for (std::size_t place = 0; place < cells.size(); ++place) {
      set_beside(cells[place], measure, values->list()[place], tolerance, comparisons);
      findings_.values.back().group =
          table.group.value_or(findings_.source.substr(0, findings_.source.find(',')));
    }
    const std::string closeness =
        tolerance == 0 ? "are as published"
                       : fmt::format("are within {:g}% of the published", 100 * tolerance);
    add_claim(fmt::format("Our values of {}{} {}", measure, where.empty() ? "" : " with " + where,
                          closeness),
              fmt::format("{:g} * published <= {} <= {:g} * published", 1 - tolerance, measure,
                          1 + tolerance),
              comparisons);
  }

  void judge_claim(const Value& written) {
    auto [text, rule, where, axes] =
        from_value<ClaimTable>(conform_table({{.name = "text", .kind = Kind::kText},
                                              {.name = "rule", .kind = Kind::kText},
                                              {.name = "where", .kind = Kind::kText},
                                              {.name = "every", .kind = Kind::kTexts}},
                                             written));
    if (text.empty() || rule.empty()) {
      throw InputError(fmt::format("\"{}\" is missing", text.empty() ? "text" : "rule"));
    }
    std::vector<Comparison> comparisons;
    for (const Value::Table& keys : combinations(evidence_, scope(where), axes)) {
      Value narrowed = scope(where);
      for (const auto& [key, labels] : as_conditions(keys)) {
        narrowed[key] = labels;
      }
      for (Comparison& comparison : apply_rule(rule, evidence_, narrowed.table())) {
        comparison.where = describe_keys(keys);
        comparisons.push_back(std::move(comparison));
      }
    }
    rule += axes.empty() ? "" : fmt::format(", for every {}", fmt::join(axes, " and "));
    rule += where.empty() ? "" : ", where " + where;
    add_claim(text, rule, comparisons);
  }

 private:
  Value::Table scope(const std::string& where) const {
    return joined(as_conditions(keys_), conditions_in(where));
  }

  /// Our numbers for a published value, which for a fact may be a list.
  std::vector<Quantity> ours(std::size_t cell, const std::string& measure,
                             PublishedValue& row) const {
    if (facts_.empty()) {
      const Quantity mean = evidence_.measure(cell, {.name = measure});
      row.ours = mean.value();
      row.ci95 = {mean.value() - mean.margin(), mean.value() + mean.margin()};
      return {mean};
    }
    row.ours = fact_named(facts_[cell], measure);
    std::vector<Quantity> numbers;
    for (const double number : numbers_in(row.ours)) {
      numbers.emplace_back(number);
    }
    return numbers;
  }

  static std::vector<double> numbers_in(const Value& value) {
    const Value list =
        conform({.kind = Kind::kNumbers}, value.is<Value::List>() ? value : Value::List(1, value));
    std::vector<double> numbers;
    std::ranges::transform(list.list(), std::back_inserter(numbers), &Value::number);
    return numbers;
  }

  void set_beside(std::size_t cell, const std::string& measure, const Value& published,
                  double tolerance, std::vector<Comparison>& comparisons) {
    PublishedValue row{
        .cell = cell, .measure = measure, .published = published, .calibrated = calibrated_};
    const std::vector<Quantity> found = ours(cell, measure, row);
    const std::vector<double> expected = numbers_in(published);
    if (found.size() != expected.size() || found.empty()) {
      throw InputError(fmt::format("{} has {} numbers", measure, found.size()));
    }
    Value::Table keys = evidence_.plan.cells[cell].keys;
    std::erase_if(keys, [&](const auto& key) { return std::ranges::count(keys_, key) > 0; });
    row.within = true;
    for (std::size_t place = 0; place < found.size(); ++place) {
      const double slack = tolerance * std::abs(expected[place]);
      row.within = row.within && std::abs(found[place].value() - expected[place]) <= slack;
      const std::string where = describe_keys(keys);
      comparisons.push_back({Quantity(expected[place] - slack), found[place], true, where});
      comparisons.push_back({found[place], Quantity(expected[place] + slack), true, where});
    }
    findings_.values.push_back(std::move(row));
  }

  void add_claim(const std::string& text, const std::string& rule,
                 const std::vector<Comparison>& comparisons) {
    const auto [verdict, evidence] = judge(comparisons);
    findings_.claims.push_back(
        {.text = text,
         .rule = rule,
         .when = describe_keys(keys_),
         .verdict = calibrated_ && verdict == "holds" ? "calibrated" : verdict,
         .calibrated = calibrated_,
         .evidence = evidence});
  }

  const Evidence& evidence_;
  const Value::List& facts_;
  Value::Table keys_;
  bool calibrated_;
  Findings& findings_;
};

/// Runs `work` on each table of the list, and blames the table for any bad input.
template <class Work>
void for_each_table(const Settings& settings, const char* key, const Work& work) {
  std::size_t number = 0;
  for (const Value& table : settings.has(key) ? settings.at(key).list() : Value::List()) {
    ++number;
    try {
      work(table);
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}: reproduce.{}, number {}: {}", settings.entry(key).origin,
                                   key, number, error.what()));
    }
  }
}

}  // namespace

Claims::Claims(const Settings& table) {
  for (const auto& [name, entry] : table.entries()) {
    try {
      const auto [key, value] =
          conform_table(table_keys(), Value::Table{{name, entry.value}}).table().front();
      table_.set(key, Settings::Entry{.value = value, .origin = entry.origin});
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}: [reproduce]: {}", entry.origin, error.what()));
    }
  }
}

std::string Claims::hash() const { return to_hex(Digest().add_all(table_.to_toml()).value()); }

std::string Claims::text(std::string_view key) const {
  return table_.has(key) ? table_.text(key) : "";
}

Findings Claims::judge(const Evidence& evidence, const Value::List& facts) const {
  const auto axis = [&](const char* key) {
    const std::vector<std::string>& axes = evidence.plan.axes;
    if (table_.has(key) && std::ranges::count(axes, text(key)) == 0) {
      table_.reject(key, "must be a swept key");
    }
    return table_.has(key) ? std::optional(text(key)) : std::nullopt;
  };
  const std::string usual_chart = facts.empty() ? "cells" : "none";
  Findings findings{
      .source = text("source"),
      .note = text("note"),
      .chart = table_.has("chart") ? text("chart") : usual_chart,
      .x = axis("x"),
      .each = axis("each"),
      .measure = table_.has("measure") ? text("measure") : evidence.plan.columns.front()};
  if (facts.empty()) {
    evidence.measure(0, {.name = findings.measure});
  }
  const std::string calibrated = text("calibrated");
  const bool always = calibrated == "true";
  const Value::Table fitted = conditions_in(always || calibrated == "false" ? "" : calibrated);
  evidence.cells(fitted);
  if (std::ranges::any_of(fitted, [&](const auto& key) { return key.first != text("each"); })) {
    table_.reject("calibrated", "must be true, or name values of the key `each`");
  }
  std::vector<std::string> each(table_.has("each") ? 1 : 0, text("each"));
  for (const Value::Table& keys : combinations(evidence, {}, each)) {
    Round round(evidence, facts, keys, always || (!fitted.empty() && meets(keys, fitted)),
                findings);
    for_each_table(table_, "published", [&](const Value& block) { round.judge_published(block); });
    for_each_table(table_, "claims", [&](const Value& claim) { round.judge_claim(claim); });
  }
  return findings;
}

}  // namespace muster
