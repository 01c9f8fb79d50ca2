#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/error.h"
#include "model/scenario/scenario.h"

// From a scenario as written to one with every default. Each step reads only what the steps before
// it have settled: the policies are named, the world is resolved, and then the policies' own keys.
namespace muster {

struct Team {
  std::vector<Squad> squads;  ///< The listed ones, and last the one on `policy`, maybe empty.
  std::optional<PolicySpec> central;
  std::optional<PolicySpec> coordinator;
};

/// The domain that the scenario names. A scenario of an earlier format is migrated.
const DomainSpec& choose_domain(const Registry& registry, Settings& settings);

/// Checks each key, fills in the defaults and returns who plays. Throws InputError.
Team resolve(const Registry& registry, const DomainSpec& domain, Settings& settings);

/// For settings that were resolved elsewhere, such as a recording's: no domain reads a file or runs
/// a user's code for them.
Registry without_attaching(Registry registry);

/// The keys that policies may know.
Settings shared_part(const std::vector<Key>& keys, const Settings& settings);

/// Runs `work`, and blames the key for any bad input that it meets.
template <class Work>
auto blaming(const Settings& settings, const std::string& key, const Work& work) {
  try {
    return work();
  } catch (const InputError& error) {
    settings.reject(key, error.what());
  }
}

}  // namespace muster
