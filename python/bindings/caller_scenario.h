#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "model/scenario/scenario.h"

namespace muster::python {

/// A scenario in which an environment's caller plays the agents of `policy`. All that counts of
/// that policy is the world that it defaults to. The `team` and a coordinator on the radio are
/// real.
class CallerScenario {
 public:
  /// `keywords` override the scenario's keys. Throws InputError.
  CallerScenario(Registry registry, const std::string& name, const Value::Table& keywords);

  const Scenario& scenario() const { return scenario_; }
  /// The caller plays the agents from this slot on.
  std::size_t first_slot() const { return scenario_.agents - scenario_.squads.back().agents; }
  /// Reads no file again: they may have changed, and so may the current folder.
  Scenario with_seed(std::int64_t seed) const;
  /// A sentence for each keyword that has no effect, and each part of the scenario left out.
  std::vector<std::string> idle_keywords(bool uses_radio) const;

 private:
  Scenario resolve(Settings written) const;
  /// Drops the scenario's faults of a coordinator that went with the replaced policy.
  Scenario resolve_first();

  Settings written_;
  std::vector<std::string> left_out_;  ///< A sentence for each thing dropped from `written_`.
  Registry registry_;
  std::string policy_;  ///< The one that the caller replaces.
  Scenario scenario_;
};

}  // namespace muster::python
