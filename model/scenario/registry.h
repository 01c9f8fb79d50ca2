#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "model/domain.h"
#include "model/policy.h"
#include "model/radio.h"

namespace muster {

/// Makes policies that no list can hold, such as `file.py:Class`. It returns nothing for a name
/// that is not of its kind. The spec's `resolve` may attach files under keys that start with
/// `code.`; those are shared, and hashed like any other file.
using PolicyLoader =
    std::function<std::optional<PolicySpec>(const std::string& domain, const std::string& name)>;

/// Everything that a scenario can name. Names match in any letter case; the look-ups throw
/// InputError with the nearest valid name.
struct Registry {
  std::vector<DomainSpec> domains;
  std::vector<PolicySpec> policies;
  std::vector<RadioSpec> radios;
  std::vector<PolicyLoader> loaders;

  void add(DomainSpec domain) { domains.push_back(std::move(domain)); }
  void add(PolicySpec policy) { policies.push_back(std::move(policy)); }
  void add(RadioSpec radio) { radios.push_back(std::move(radio)); }

  const DomainSpec& domain(const std::string& name) const;
  PolicySpec policy(const std::string& domain, const std::string& name) const;
  const RadioSpec& radio(const std::string& domain, const std::string& name) const;

  /// Every key that a scenario of this domain may set.
  std::vector<Key> keys(const std::string& domain) const;
};

}  // namespace muster
