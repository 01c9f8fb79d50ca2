#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/percepts.h"
#include "model/random.h"
#include "model/scenario/key.h"
#include "model/scenario/saved_policy.h"
#include "model/scenario/settings.h"

namespace muster {

/// The place that a policy takes for one batch. The views are valid during the factory's call.
struct Seat {
  std::size_t slot = 0;             ///< The agent's number; the coordinator's is the team's size.
  std::span<const RandomKey> keys;  ///< One for each lane.
  std::string_view memory;          ///< From the `load` file; empty without one.
};

/// One agent, or the coordinator, in every lane of a batch. Most policies implement `Mind`
/// (model/mind.h) instead. A lane's behaviour must not depend on which other lanes there are.
/// Ticks may start above 0 or skip: after a restart, a missed deadline, or as a fallback.
class Policy {
 public:
  virtual ~Policy() = default;
  /// `replies.actions` arrives as zeros of the right size, and `replies.messages` without rows.
  virtual void act(const Percepts& percepts, Replies& replies) = 0;
  /// Whether it takes part in the rounds before `act`. Otherwise its mail waits for `act`.
  virtual bool talks() const { return false; }
  /// One of those rounds. `replies.actions` is empty.
  virtual void talk(const Percepts& /*percepts*/, Replies& /*replies*/) {}
  /// Whether single lanes may sit out ticks and be `reset`, as crashes need.
  virtual bool resets() const { return false; }
  /// Gives one lane the fresh mind that the factory would make from this seat.
  virtual void reset(std::size_t /*lane*/, const Seat& /*seat*/) {}
  /// What the lane has learned, as the `memory` of a later seat.
  virtual std::string save(std::size_t /*lane*/) const { return {}; }
};

/// Makes fresh minds. Threads call it at once, and the policies it makes may share only what
/// cannot carry news from one to another: constants, and caches of pure functions of the settings.
using PolicyFactory = std::function<std::unique_ptr<Policy>(const Seat&)>;

/// A policy's entry in the registry.
struct PolicySpec {
  std::string domain;
  std::string name;
  std::string help;
  std::vector<Key> keys;
  /// Whether it runs in the coordinator. Agents then obey its orders, and follow the policy that
  /// `<domain>.fallback` names when they have none.
  bool central = false;
  /// Whether it is for `coordinator.policy`: a coordinator that only hears and sends messages.
  bool on_radio = false;
  /// The default of `coordinator.policy`, for a team that brings its own coordinator.
  std::string coordinator;
  /// False if neither messages nor rewards that the radio limits change what it does.
  bool uses_radio = true;
  /// The world that it plays in unless the scenario says otherwise, such as its `fire.setting`.
  /// In a mixed team, the policy of the first agents that names a key decides it.
  Value::Table defaults;
  /// Suggests more `defaults`, from the keys as written. It may only add keys. Optional.
  std::function<void(Settings&)> prepare;
  /// The defaults of its own keys that depend on the resolved world. Optional.
  std::function<Value::Table(const Settings&)> derive;
  /// Rejects finished settings that it cannot work with. Optional.
  std::function<void(const Settings&)> check;
  /// What the user should know of settings that it accepts; empty for nothing. Optional.
  std::function<std::string(const Settings&)> warning;
  /// Does the work that all lanes share, once per process. It sees the shared keys only.
  std::function<PolicyFactory(const Settings&)> build;
  /// Describes, from the shared keys, the model that saved minds belong to. Without it the policy
  /// neither saves nor loads.
  std::function<std::string(const Settings&)> fingerprint;
  /// The keys that a saved policy was trained with. They hold unless the user sets them. Optional.
  std::function<Value::Table(const SavedPolicy&)> variant;
  /// Memory per agent and lane, if it may pass a few KiB. Optional; it bounds the lane count.
  std::function<std::size_t(const Settings&)> mind_bytes;
  /// Whether its instances could share state, so that it runs as processes unless told otherwise.
  bool needs_processes = false;
  /// The program that stands in for `muster` in this policy's processes; empty for `muster` itself.
  std::function<std::vector<std::string>()> program;
  /// Finishes a loader's spec from the file that `key` names. Optional; workers do not call it.
  std::function<void(Settings&, const std::string& key, PolicySpec& self)> resolve;
};

}  // namespace muster
