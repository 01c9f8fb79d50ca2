#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/job.h"
#include "model/scenario/scenario.h"
#include "results/statistics/columns.h"
#include "results/storage/summary.h"

namespace muster {

/// One scenario of a sweep. A run is a single cell without keys.
struct PlannedCell {
  Value::Table keys;  ///< Its value of each swept key.
  Conditions about;
  std::uint64_t trials = 0;
  std::size_t curve_stride = 1;
  std::string identity;              ///< A hash of all that its results depend on.
  std::vector<std::string> columns;  ///< The domain's, in the order of `TrialResult::values`.
  bool has_coordinator = false;
};
BOOST_DESCRIBE_STRUCT(PlannedCell, (),
                      (keys, about, trials, curve_stride, identity, columns, has_coordinator))

/// All that is needed to turn trials into results. An unfinished folder holds it, so that a merge
/// needs no scenario and a resumed run can be held against it.
struct Plan {
  int format_version = kResultsFormat;
  std::string kind;  ///< "run" or "sweep".
  Heading head;
  std::vector<std::string> columns;  ///< The domain's columns that any cell has.
  bool counts_bytes = false;         ///< Release 0.1.0 counted neither bytes nor absences.
  std::vector<std::string> axes;
  std::string compare;  ///< The axis whose values are compared in pairs; may be empty.
  std::string claims;   ///< A hash of what a reproduction judges; otherwise empty.
  std::optional<Benchmark> benchmark;  ///< Without its ranking.
  std::vector<PlannedCell> cells;
  std::size_t shards = 0;  ///< 0 if one process does it all.
  Value::Table settings;   ///< The first cell's, to say how another plan differs.
  /// Set where the plan goes on with a folder of another release, which hashed other keys.
  std::optional<std::string> earlier_identity;

  /// Adds the cell's columns to the plan's too.
  void add(PlannedCell cell);
  /// Leaves out the columns that the trials of `earlier` lack. It must have the same cells.
  void keep_columns_of(const Plan& earlier);

  std::string identity() const;
  std::uint64_t trials() const;
  /// The cell's trials that fall to a shard, counted from 1. Every shard gets a share of every
  /// cell, so they take equally long.
  TrialSet share(std::size_t cell, std::size_t shard) const;
  /// The shard with the cell's `part`-th range of trials, counted from 0.
  std::size_t shard_of(std::size_t cell, std::size_t part) const;

  /// All of the plan's columns, for reading the trials of this cell. The metric is the first.
  std::vector<Column> columns_of(std::size_t cell) const;
  /// One of those, or any `log.NAME`. Throws InputError if there is none of that name.
  Column column(std::size_t cell, const std::string& name) const;

  /// With all that is known before a trial has run, but without cells.
  Summary blank_summary() const;
};
BOOST_DESCRIBE_STRUCT(Plan, (),
                      (format_version, kind, head, columns, counts_bytes, axes, compare, claims,
                       benchmark, cells, shards, settings, earlier_identity))

PlannedCell plan_cell(const Scenario& scenario, Value::Table keys = {});
/// A plan without cells, whose common parts come from `first`.
Plan start_plan(const std::string& kind, const Scenario& first);
Plan plan_run(const Scenario& scenario);

std::string encode(const Plan& plan);
/// Throws InputError if the file is damaged or of a later version.
Plan read_plan(const std::string& path);

/// What sets two plans apart, such as "agents is 15 there and 7 here"; empty if nothing does.
std::string difference(const Plan& there, const Plan& here);
/// The same for two scenarios' identifying keys.
std::string first_changed_key(const Value::Table& there, const Value::Table& here);

/// "policy=approx agents=7".
std::string describe_keys(const Value::Table& keys);

}  // namespace muster
