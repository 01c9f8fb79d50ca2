#pragma once

#include <map>
#include <mutex>
#include <set>
#include <string>

#include "model/scenario/scenario.h"

namespace muster {

/// Finds the keys that the user changed in vain, because they belong to a policy or a radio model
/// that none of the scenarios runs.
class IdleKeys {
 public:
  explicit IdleKeys(const Registry& registry) : registry_(registry) {}

  /// Threads may call it at once.
  void add(const Scenario& scenario);
  void warn() const;

 private:
  const Registry& registry_;
  std::mutex mutex_;
  std::map<std::string, std::set<std::string>> readers_;
  std::set<std::string> read_;
};

void warn_of_idle_keys(const Registry& registry, const Scenario& scenario);

}  // namespace muster
