#include "results/storage/plan.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/version.h"
#include "results/storage/csv.h"
#include "results/storage/reader.h"
#include "results/storage/snapshot.h"

namespace muster {
namespace {

std::string show(const Value* value) { return value == nullptr ? "not set" : to_toml(*value); }

std::string first_changed_key(const Value& there, const Value& here) {
  for (const Value* side : {&here, &there}) {
    for (const auto& [key, value] : side->table()) {
      if (show(there.find(key)) != show(here.find(key))) {
        return fmt::format("{} is {} there and {} here", key, show(there.find(key)),
                           show(here.find(key)));
      }
    }
  }
  return {};
}

std::string describe_shards(std::size_t shards) {
  return shards == 0 ? "no shards" : fmt::format("{} shards", shards);
}

Plan decode(const Value& document) {
  Plan plan{.kind = member(document, "kind").text(),
            .head = member(document, "head"),
            .columns = texts_of(member(document, "columns")),
            .axes = texts_of(member(document, "axes")),
            .compare = member(document, "compare").text(),
            .claims = member(document, "claims").text(),
            .shards = count_of(document, "shards"),
            .settings = member(document, "settings").table()};
  for (const Value& cell : member(document, "cells").list()) {
    plan.cells.push_back({.keys = member(cell, "keys").table(),
                          .about = member(cell, "about"),
                          .trials = count_of(cell, "trials"),
                          .curve_stride = count_of(cell, "curve_stride"),
                          .identity = member(cell, "identity").text()});
  }
  return plan;
}

}  // namespace

std::string Plan::identity() const {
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

PlannedCell plan_cell(const Scenario& scenario, Value::Table keys) {
  const Settings& settings = scenario.settings;
  Digest identity;
  for (const auto& [key, value] : essence(settings)) {
    identity.add_all(key).add_all(to_toml(value));
  }
  return {.keys = std::move(keys),
          .about = Value::Table{{"policy", settings.at("policy")},
                                {"agents", scenario.agents},
                                {"seed", settings.at("seed")},
                                {"setting", scenario.rules.setting},
                                {"radio", scenario.radio.name}},
          .trials = scenario.trials,
          .curve_stride = scenario.rules.curve_stride,
          .identity = to_hex(identity.value())};
}

Plan start_plan(std::string kind, const Scenario& first) {
  const Settings& settings = first.settings;
  Value head = Value::Table{{"format_version", kResultsFormat},
                            {"muster", muster_version()},
                            {"kind", kind},
                            {"name", settings.has("name") ? settings.at("name") : ""},
                            {"domain", first.domain.name},
                            {"metric", first.domain.columns.front()},
                            {"higher_is_better", first.domain.higher_is_better},
                            {"curve_label", first.domain.curve_label},
                            {"files", file_hashes(settings)}};
  return {.kind = std::move(kind),
          .head = std::move(head),
          .columns = first.domain.columns,
          .settings = essence(settings)};
}

std::string encode(const Plan& plan) {
  Value::List cells;
  for (const PlannedCell& cell : plan.cells) {
    cells.emplace_back(Value::Table{{"keys", cell.keys},
                                    {"about", cell.about},
                                    {"trials", cell.trials},
                                    {"curve_stride", cell.curve_stride},
                                    {"identity", cell.identity}});
  }
  return to_json(Value::Table{{"format_version", kResultsFormat},
                              {"kind", plan.kind},
                              {"head", plan.head},
                              {"columns", Value::list_of(plan.columns)},
                              {"axes", Value::list_of(plan.axes)},
                              {"compare", plan.compare},
                              {"claims", plan.claims},
                              {"shards", plan.shards},
                              {"settings", plan.settings},
                              {"cells", std::move(cells)}});
}

Plan read_plan(const std::string& path) {
  const Value document = read_versioned_json(path);
  try {
    return decode(document);
  } catch (const std::exception& error) {
    throw InputError(fmt::format("{} is damaged: {}", path, error.what()));
  }
}

std::string difference(const Plan& there, const Plan& here) {
  if (there.kind != here.kind) {
    return fmt::format("that is a {} and this a {}", there.kind, here.kind);
  }
  if (there.identity() != here.identity()) {
    const std::string key = first_changed_key(there.settings, here.settings);
    return key.empty() ? "the swept keys, their values or what is compared differ" : key;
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
