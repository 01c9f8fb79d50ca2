#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "model/job.h"
#include "model/scenario/scenario.h"

namespace muster {

/// One scenario of a sweep. A run is a single cell without keys.
struct PlannedCell {
  Value::Table keys;  ///< Its value of each swept key.
  Value about;        ///< `policy`, `agents`, `seed`, `setting` and `radio`, for the summary.
  std::uint64_t trials = 0;
  std::size_t curve_stride = 1;
  std::string identity;  ///< A hash of all that its results depend on.
};

/// All that is needed to turn trials into results. An unfinished folder holds it, so that a merge
/// needs no scenario and a resumed run can be held against it.
struct Plan {
  std::string kind;  ///< "run" or "sweep".
  Value head;        ///< The members that open the summary.
  std::vector<std::string> columns;
  std::vector<std::string> axes;
  std::string compare;  ///< The axis whose values are compared in pairs; may be empty.
  std::string claims;   ///< A hash of what a reproduction judges; otherwise empty.
  std::vector<PlannedCell> cells;
  std::size_t shards = 0;  ///< 0 if one process does it all.
  Value settings;          ///< The first cell's, to say how another plan differs.

  std::string identity() const;
  std::uint64_t trials() const;
  /// The cell's trials that fall to a shard, counted from 1. Every shard gets a share of every
  /// cell, so they take equally long.
  TrialSet share(std::size_t cell, std::size_t shard) const;
  /// The shard with the cell's `part`-th range of trials, counted from 0.
  std::size_t shard_of(std::size_t cell, std::size_t part) const;
};

PlannedCell plan_cell(const Scenario& scenario, Value::Table keys = {});
/// A plan without cells, whose common parts come from `first`.
Plan start_plan(std::string kind, const Scenario& first);

std::string encode(const Plan& plan);
/// Throws InputError if the file is damaged or of a later version.
Plan read_plan(const std::string& path);

/// What sets two plans apart, such as "agents = 15 there and 7 here"; empty if nothing does.
std::string difference(const Plan& there, const Plan& here);

/// "policy=approx agents=7".
std::string describe_keys(const Value::Table& keys);

}  // namespace muster
