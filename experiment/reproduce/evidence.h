#pragma once

#include <functional>
#include <string>
#include <vector>

#include "experiment/reproduce/quantity.h"
#include "results/storage/stored_trials.h"

namespace muster {

/// A column of the trials, a fact, or `curve` with a span of ticks.
struct Measure {
  std::string name;
  double begin = 0;
  double end = 0;
};

/// What claims are judged on.
struct Evidence {
  const Plan& plan;
  /// Throws InputError if there is no such measure.
  std::function<Quantity(std::size_t cell, const Measure&)> measure;

  /// The cells that meet the conditions. Throws InputError if a listed value matches none.
  std::vector<std::size_t> cells(const Value::Table& conditions) const;
};

Evidence evidence_of_trials(const StoredTrials& stored);
/// Trials that are all zero, to find the mistakes in rules before anything runs.
Evidence blank_evidence(const Plan& plan);
/// `facts` has a table for each cell.
Evidence evidence_of_facts(const Plan& plan, const Value::List& facts);

/// Throws InputError that lists the facts that there are.
const Value& fact_named(const Value& facts, const std::string& name);

}  // namespace muster
