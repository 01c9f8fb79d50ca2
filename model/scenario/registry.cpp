#include "model/scenario/registry.h"

#include <algorithm>

#include "base/error.h"
#include "base/names.h"
#include "model/scenario/core_keys.h"

namespace muster {
namespace {

template <class Spec>
bool serves(const Spec& spec, const std::string& domain) {
  if constexpr (requires { spec.domain; }) {
    return spec.domain.empty() || spec.domain == domain;
  }
  return true;
}

template <class Spec>
const Spec& find(const std::vector<Spec>& specs, const std::string& domain, const std::string& name,
                 const std::string& what) {
  std::vector<const Spec*> candidates;
  std::vector<std::string> names;
  for (const Spec& spec : specs) {
    if (serves(spec, domain)) {
      candidates.push_back(&spec);
      names.push_back(spec.name);
    }
  }
  if (std::ranges::count_if(names, [&](const auto& own) { return same_name(own, name); }) > 1) {
    throw InputError("the " + what + " " + name + " is registered twice; rename one");
  }
  return *candidates[match_name(name, names, what)];
}

template <class Spec>
void add_keys(const std::vector<Spec>& specs, const std::string& domain, std::vector<Key>& keys) {
  for (const Spec& spec : specs) {
    if (!serves(spec, domain)) {
      continue;
    }
    // Policies that have a key in common each declare it.
    for (const Key& key : spec.keys) {
      if (std::ranges::find(keys, key.name, &Key::name) == keys.end()) {
        keys.push_back(key);
      }
    }
  }
}

}  // namespace

const DomainSpec& Registry::domain(const std::string& name) const {
  return find(domains, "", name, "domain");
}

PolicySpec Registry::policy(const std::string& domain, const std::string& name) const {
  for (const PolicyLoader& loader : loaders) {
    if (std::optional<PolicySpec> loaded = loader(domain, name)) {
      return *loaded;
    }
  }
  return find(policies, domain, name, domain + " policy");
}

const RadioSpec& Registry::radio(const std::string& domain, const std::string& name) const {
  return find(radios, domain, name, "radio model");
}

std::vector<Key> Registry::keys(const std::string& domain) const {
  std::vector<Key> keys = core_keys();
  add_keys(radios, domain, keys);
  const DomainSpec& own = this->domain(domain);
  keys.insert(keys.end(), own.keys.begin(), own.keys.end());
  if (!own.fallback.empty()) {
    keys.push_back({.name = own.name + ".fallback",
                    .kind = Kind::kText,
                    .preset = own.fallback,
                    .help = "What an agent runs while it has no order from the coordinator"});
  }
  add_keys(policies, domain, keys);
  return keys;
}

}  // namespace muster
