#include "results/storage/plan.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "base/names.h"
#include "base/version.h"
#include "results/storage/conditions.h"
#include "results/storage/csv.h"
#include "results/storage/finished.h"
#include "results/storage/snapshot.h"

namespace muster {
namespace {

std::string show(const Value* value) { return value == nullptr ? "not set" : to_toml(*value); }

std::string describe_shards(std::size_t shards) {
  return shards == 0 ? "no shards" : fmt::format("{} shards", shards);
}

}  // namespace

void Plan::add(PlannedCell cell) {
  for (const std::string& name : cell.columns) {
    if (std::ranges::count(columns, name) == 0) {
      columns.push_back(name);
    }
  }
  cells.push_back(std::move(cell));
}

void Plan::keep_columns_of(const Plan& earlier) {
  counts_bytes = counts_bytes && earlier.counts_bytes;
  columns.resize(1);
  for (PlannedCell& cell : std::exchange(cells, {})) {
    const auto first_new =
        std::ranges::mismatch(cell.columns, earlier.cells.at(cells.size()).columns).in1;
    cell.columns.erase(first_new, cell.columns.end());
    add(std::move(cell));
  }
}

std::string Plan::identity() const {
  if (earlier_identity) {
    return *earlier_identity;
  }
  Digest digest;
  digest.add_all(kind).add_all(compare).add_all(claims);
  for (const PlannedCell& cell : cells) {
    digest.add_all(cell.identity);
  }
  for (const std::string& axis : axes) {
    digest.add_all(axis);
  }
  return to_hex(digest.value());
}

std::uint64_t Plan::trials() const {
  std::uint64_t total = 0;
  for (const PlannedCell& cell : cells) {
    total += cell.trials;
  }
  return total;
}

// The ranges rotate from cell to cell, which evens out cells with fewer trials than shards.
TrialSet Plan::share(std::size_t cell, std::size_t shard) const {
  const std::size_t parts = std::max<std::size_t>(shards, 1);
  const std::size_t part = (shard - 1 + cell) % parts;
  return {cells[cell].trials * part / parts, cells[cell].trials * (part + 1) / parts};
}

std::size_t Plan::shard_of(std::size_t cell, std::size_t part) const {
  const std::size_t parts = std::max<std::size_t>(shards, 1);
  return (part + parts - cell % parts) % parts + 1;
}

std::vector<Column> Plan::columns_of(std::size_t cell) const {
  std::vector<Column> all;
  all.reserve(columns.size());
  for (const std::string& name : columns) {
    all.push_back(domain_column(name, cells[cell].columns));
  }
  std::ranges::move(count_columns(counts_bytes), std::back_inserter(all));
  return all;
}

Column Plan::column(std::size_t cell, const std::string& name) const {
  if (name.starts_with(kLogPrefix)) {
    return log_column(name.substr(kLogPrefix.size()));
  }
  const std::vector<Column> all = columns_of(cell);
  std::vector<std::string> names;
  std::ranges::transform(all, std::back_inserter(names), &Column::name);
  return all[match_name(name, names, "column")];
}

Summary Plan::blank_summary() const {
  Summary summary;
  static_cast<Heading&>(summary) = head;
  summary.identity = identity();
  summary.axes = axes;
  if (!compare.empty()) {
    summary.compare = compare;
  }
  summary.benchmark = benchmark;
  return summary;
}

PlannedCell plan_cell(const Scenario& scenario, Value::Table keys) {
  Digest identity;
  for (const auto& [key, value] : identifying_keys(scenario.settings)) {
    identity.add_all(key).add_all(to_toml(value));
  }
  return {.keys = std::move(keys),
          .about = conditions_of(scenario),
          .trials = scenario.trials,
          .curve_stride = scenario.rules.curve_stride,
          .identity = to_hex(identity.value()),
          .columns = scenario.domain.columns,
          .has_coordinator = scenario.has_coordinator()};
}

Plan start_plan(const std::string& kind, const Scenario& first) {
  const Settings& settings = first.settings;
  return {.kind = kind,
          .head = {.muster = muster_version(),
                   .kind = kind,
                   .name = settings.has("name") ? settings.text("name") : "",
                   .domain = first.domain.name,
                   .metric = first.domain.columns.front(),
                   .higher_is_better = first.domain.higher_is_better,
                   .curve_label = first.domain.curve_label,
                   .files = from_value<Named<std::string>>(file_hashes(settings)),
                   .packages = from_value<Named<std::string>>(installed_packages(settings))},
          .counts_bytes = true,
          .settings = identifying_keys(settings)};
}

Plan plan_run(const Scenario& scenario) {
  Plan plan = start_plan("run", scenario);
  plan.add(plan_cell(scenario));
  return plan;
}

std::string encode(const Plan& plan) { return to_json(to_value(plan)); }

Plan read_plan(const std::string& path) {
  const Value document = read_versioned_json(path);
  return blaming_damage(path, [&] {
    auto plan = from_value<Plan>(document);
    if (plan.cells.empty() || plan.columns.empty()) {
      throw InputError("it has no cells or no columns");
    }
    // In release 0.1.0 all cells had the same.
    for (PlannedCell& cell : plan.cells) {
      cell.columns = cell.columns.empty() ? plan.columns : cell.columns;
    }
    return plan;
  });
}

std::string first_changed_key(const Value::Table& there, const Value::Table& here) {
  for (const Value::Table* side : {&here, &there}) {
    for (const auto& [key, value] : *side) {
      const std::string theirs = show(find_named(there, key));
      if (const std::string ours = show(find_named(here, key)); theirs != ours) {
        return fmt::format("{} is {} there and {} here", key, theirs, ours);
      }
    }
  }
  return {};
}

std::string difference(const Plan& there, const Plan& here) {
  if (there.kind != here.kind) {
    return fmt::format("that is a {} and this a {}", there.kind, here.kind);
  }
  if (there.identity() != here.identity()) {
    const std::string key = first_changed_key(there.settings, here.settings);
    return key.empty() ? "the swept keys, their values or what is compared differ" : key;
  }
  for (const auto& [package, ours] : here.head.packages) {
    const std::string* theirs = find_named(there.head.packages, package);
    if (theirs != nullptr && *theirs != ours) {
      return fmt::format("the package {} is {} there and {} here", package, *theirs, ours);
    }
  }
  if (there.shards != here.shards) {
    return fmt::format("that has {} and this {}", describe_shards(there.shards),
                       describe_shards(here.shards));
  }
  return {};
}

std::string describe_keys(const Value::Table& keys) {
  std::string text;
  for (const auto& [key, value] : keys) {
    text += fmt::format("{}{}={}", text.empty() ? "" : " ", key, plain_text(value));
  }
  return text;
}

}  // namespace muster
