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
#include "model/scenario/settings.h"

namespace muster {

/// One agent, or the coordinator, in every lane of a batch. Most policies implement `Mind`
/// (model/mind.h) instead. A lane's behaviour must not depend on which other lanes there are.
/// Ticks may start above 0 or skip: after a restart, a missed deadline, or as a fallback.
class Policy {
 public:
  virtual ~Policy() = default;
  /// `replies.actions` arrives as zeros of the right size, and `replies.messages` without rows.
  virtual void act(const Percepts& percepts, Replies& replies) = 0;
  /// What the lane has learned, as the `memory` of a later seat.
  virtual std::string save(std::size_t /*lane*/) const { return {}; }
};

/// The place that a policy takes for one batch. The views are valid during the factory's call.
struct Seat {
  std::size_t slot = 0;             ///< The agent's number; the coordinator's is the team's size.
  std::span<const RandomKey> keys;  ///< One for each lane.
  std::string_view memory;          ///< From the `load` file; empty without one.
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
  /// Suggests defaults, before the domain derives its own. Optional.
  std::function<void(Settings&)> prepare;
  /// Rejects finished settings that it cannot work with. Optional.
  std::function<void(const Settings&)> check;
  /// Does the work that all lanes share, once per process. It sees the shared keys only.
  std::function<PolicyFactory(const Settings&)> build;
  /// Describes, from the shared keys, the model that saved minds belong to. Without it the policy
  /// neither saves nor loads.
  std::function<std::string(const Settings&)> fingerprint;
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
