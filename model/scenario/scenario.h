#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/scenario/faults.h"
#include "model/scenario/registry.h"
#include "model/scenario/saved_policy.h"
#include "model/scenario/settings.h"

namespace muster {

/// The scenario format that this Muster writes, and that a file without `version` has.
constexpr std::int64_t kScenarioFormat = 2;

/// Consecutive agents on one policy.
struct Squad {
  std::size_t agents = 0;
  PolicySpec policy;  ///< What they run: the fallback, if they take orders.
  bool takes_orders = false;
  std::vector<std::string> command;  ///< An outside program that plays them instead.
};

/// A scenario that has passed every check, with all defaults filled in. It never changes, and
/// threads share it.
struct Scenario {
  /// Throws InputError. The tables `sweep`, `benchmark` and `reproduce` belong to commands, and
  /// are dropped.
  Scenario(const Registry& registry, Settings written);

  Settings settings;
  Settings shared;    ///< The keys that policies may know.
  DomainSpec domain;  ///< Its `columns` include the rules' `more_columns`.
  Rules rules;
  RadioSpec radio;
  Clearance clearance;  ///< May be empty.
  std::vector<Squad> squads;
  /// A coordinator that sees the whole state, and whose orders bypass the radio.
  std::optional<PolicySpec> central;
  /// A coordinator on the radio. A scenario has at most one of the two.
  std::optional<PolicySpec> coordinator;
  Point coordinator_position;
  FaultPlan faults;
  std::optional<SavedPolicy> loaded;
  std::size_t agents = 0;
  std::size_t trials = 0;
  /// Texts by name: the setting, the rules' conditions, what the deciders see and how orders
  /// travel. Results whose problems differ do not compare.
  Value::Table problem;

  /// Whether the deciders see everything, so that the result is a bound for teams that do not.
  bool is_bound() const { return central.has_value(); }
  bool has_coordinator() const { return central || coordinator; }

  /// Slots are the agents' numbers, and then the coordinator's if there is one.
  std::size_t slots() const { return agents + (has_coordinator() ? 1 : 0); }
  /// The slots that send and receive.
  std::size_t radio_slots() const { return agents + (coordinator ? 1 : 0); }
  bool is_coordinator(std::size_t slot) const { return slot == agents; }
  std::string slot_name(std::size_t slot) const;
  const Squad& squad_of(std::size_t agent) const;
  const PolicySpec& policy_of(std::size_t slot) const;
  /// The outside program that plays the slot in place of its policy; empty without one.
  std::vector<std::string> command_of(std::size_t slot) const;
  /// Floats in one lane's reply.
  std::size_t reply_size(std::size_t slot) const {
    const std::size_t ordered = central ? agents : 0;
    return rules.action_size * (is_coordinator(slot) ? ordered : 1);
  }
  bool needs_processes() const;

  /// Whether the slot runs the scenario's `policy`, which is the one that is saved and loaded.
  bool runs_main_policy(std::size_t slot) const;
  std::string_view memory_of(std::size_t slot) const;
  /// A container without minds. Throws InputError if the scenario's policy cannot be saved.
  SavedPolicy blank_saved_policy() const;
  /// From the minds, by slot, of those who ran the main policy and were alive at the end. The dead
  /// keep their places, with a warning. Throws if nobody was alive.
  SavedPolicy saved_policy(std::map<std::size_t, std::string> minds) const;

  RandomKey trial_key(std::uint64_t trial) const;
  RandomKey mind_key(std::uint64_t trial, std::size_t slot) const;

 private:
  RandomKey seed_ = 0;
};

}  // namespace muster
