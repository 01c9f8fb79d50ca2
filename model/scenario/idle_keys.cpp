#include "model/scenario/idle_keys.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/log.h"
#include "model/scenario/core_keys.h"

namespace muster {
namespace {

bool changed(const Settings& settings, const Key& key) {
  return settings.given(key.name) && (key.preset.empty() || to_toml(settings.at(key.name)) !=
                                                                to_toml(conform(key, key.preset)));
}

/// A user's own program may read any key.
bool may_run(const Scenario& scenario, const PolicySpec& policy) {
  return scenario.needs_processes() ||
         (scenario.central && scenario.central->name == policy.name) ||
         std::ranges::any_of(scenario.squads,
                             [&](const Squad& squad) { return squad.policy.name == policy.name; });
}

std::vector<Key> keys_of(const RadioSpec& radio) {
  static const std::vector<Key> common = core_keys();
  std::vector<Key> keys = radio.keys;
  if (radio.reach == Reach::kRange) {
    keys.push_back(*std::ranges::find(common, "radio.range", &Key::name));
  }
  return keys;
}

}  // namespace

void IdleKeys::add(const Scenario& scenario) {
  const auto note = [&](const std::vector<Key>& keys, const std::string& reader, bool runs) {
    for (const Key& key : keys) {
      if (changed(scenario.settings, key)) {
        const std::scoped_lock lock(mutex_);
        readers_[key.name].insert(reader);
        if (runs) {
          read_.insert(key.name);
        }
      }
    }
  };
  for (const RadioSpec& radio : registry_.radios) {
    note(keys_of(radio), "radio.model=" + radio.name, radio.name == scenario.radio.name);
  }
  for (const PolicySpec& policy : registry_.policies) {
    note(policy.keys, "policy=" + policy.name, may_run(scenario, policy));
  }
}

void IdleKeys::warn() const {
  for (const auto& [key, readers] : readers_) {
    if (!read_.contains(key)) {
      log("muster", fmt::format("warning: {} has no effect here; it needs {}", key,
                                fmt::join(readers, " or ")));
    }
  }
}

void warn_of_idle_keys(const Registry& registry, const Scenario& scenario) {
  IdleKeys idle(registry);
  idle.add(scenario);
  idle.warn();
}

}  // namespace muster
