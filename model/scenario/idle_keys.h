#pragma once

#include <map>
#include <mutex>
#include <set>
#include <string>

#include "model/scenario/scenario.h"

namespace muster {

/// Finds the keys that the user changed in vain, as they act in none of the scenarios, and gathers
/// the warnings of the scenarios' rules and policies.
class IdleKeys {
 public:
  explicit IdleKeys(const Registry& registry) : registry_(registry) {}

  /// Threads may call it at once.
  void add(const Scenario& scenario);
  void warn() const;
  /// By key, what it lacked in the first scenario where it was idle.
  const std::map<std::string, std::string>& needs() const { return needs_; }

 private:
  const Registry& registry_;
  std::mutex mutex_;
  std::map<std::string, std::string> needs_;  ///< By key, what it lacked where it was idle.
  std::set<std::string> acting_;
  std::set<std::string> warnings_;
};

/// Whether a fault, planned or not, may leave the agents without their coordinator.
bool coordinator_can_fail(const Settings& settings);

void warn_of_idle_keys(const Registry& registry, const Scenario& scenario);

}  // namespace muster
