#include "model/scenario/resolve.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/files.h"
#include "base/names.h"
#include "model/scenario/scenario_file.h"
#include "model/scenario/team.h"

namespace muster {
namespace {

/// Keys that belong to the user's own policies, and so have no declaration.
bool is_free_form(const std::string& key) {
  return key.starts_with("params.") || key.starts_with("code.");
}

bool declares(const std::vector<Key>& keys, const std::string& name) {
  return std::ranges::find(keys, name, &Key::name) != keys.end();
}

/// The key `table.*` declares a table whose names are the user's own.
bool in_open_table(const std::vector<Key>& keys, const std::string& name) {
  return std::ranges::any_of(keys, [&](const Key& key) {
    return key.name.ends_with(".*") && name.starts_with(key.name.substr(0, key.name.size() - 1));
  });
}

void reject_unknown_keys(const std::vector<Key>& keys, const Settings& settings) {
  for (const auto& [name, entry] : settings.entries()) {
    if (is_free_form(name) || declares(keys, name) || in_open_table(keys, name)) {
      continue;
    }
    const std::string nearest = nearest_name(name, names_of(keys));
    if (nearest.empty()) {
      settings.reject(name, "unknown key; `muster show` lists a scenario's keys");
    }
    const bool under_table = !entry.folder.empty() && name.ends_with("." + nearest);
    settings.reject(name, fmt::format("unknown key; did you mean {}{}?", nearest,
                                      under_table ? ", above the first [table]" : ""));
  }
}

void conform_key(const Key& key, Settings& settings) {
  Settings::Entry entry = settings.entry(key.name);
  blaming(settings, key.name, [&] {
    entry.value = conform(key, entry.value);
    if (key.kind == Kind::kFile && !entry.file) {
      entry.file = std::make_shared<const std::string>(
          read_file(path_from(entry.folder, entry.value.text())));
    }
  });
  settings.set(key.name, std::move(entry));
}

void conform_keys(const std::vector<Key>& keys, Settings& settings) {
  for (const Key& key : keys) {
    if (settings.has(key.name)) {
      conform_key(key, settings);
    }
  }
}

void suggest_all(Settings& settings, const Value::Table& defaults) {
  for (const auto& [key, value] : defaults) {
    settings.suggest(key, value);
  }
}

void suggest_presets(const std::vector<Key>& keys, Settings& settings) {
  for (const Key& key : keys) {
    if (!key.preset.empty()) {
      settings.suggest(key.name, key.preset);
    }
  }
}

/// What a policy's `prepare` suggests. It works on a copy, so that it cannot change the world.
Value::Table prepared_defaults(const PolicySpec& policy, const std::vector<Key>& keys,
                               Settings before) {
  if (!policy.prepare) {
    return {};
  }
  suggest_presets(keys, before);
  conform_keys(keys, before);
  Settings after = before;
  policy.prepare(after);
  Value::Table added;
  for (const auto& [key, entry] : after.entries()) {
    if (!before.has(key)) {
      added.emplace_back(key, entry.value);
    } else if (entry.value != before.at(key)) {
      before.reject(key, fmt::format("the `prepare` of {} changes it, but may only add keys; use "
                                     "`defaults` or `check`",
                                     policy.name));
    }
  }
  return added;
}

void suggest_saved_variant(const PolicySpec& policy, Settings& settings) {
  if (!policy.variant || !settings.has("load")) {
    return;
  }
  const SavedPolicy saved =
      blaming(settings, "load", [&] { return decode_saved_policy(settings.file("load")); });
  if (saved.domain == policy.domain && saved.policy == policy.name) {
    for (const auto& [key, value] : policy.variant(saved)) {
      if (!settings.given(key)) {
        settings.erase(key);  // What a migration has suggested yields to the file.
        settings.suggest(key, value);
      }
    }
  }
}

/// Once the world is resolved, a policy has a say in its own keys only.
void suggest_own_keys(const PolicySpec& policy, const std::vector<Key>& keys, Settings& settings) {
  for (const Value::Table& defaults : {policy.defaults, prepared_defaults(policy, keys, settings),
                                       policy.derive ? policy.derive(settings) : Value::Table()}) {
    for (const auto& [key, value] : defaults) {
      if (declares(policy.keys, key)) {
        settings.suggest(key, value);
      }
    }
  }
}

Team resolve_keys(const Registry& registry, const DomainSpec& domain, const std::vector<Key>& keys,
                  Settings& settings) {
  reject_unknown_keys(keys, settings);
  conform_keys(keys, settings);
  if (domain.attach) {
    domain.attach(settings);
  }
  settings.suggest("policy", domain.default_policy);
  settings.suggest("agents", domain.default_agents);
  const std::vector<Squad> squads = read_squads(registry, settings);

  // The first suggestion wins, so listed squads go before a policy that nobody may be left to run.
  suggest_saved_variant(squads.back().policy, settings);
  for (const Squad& squad : squads) {
    suggest_all(settings, squad.policy.defaults);
    suggest_all(settings, prepared_defaults(squad.policy, keys, settings));
  }
  suggest_presets(keys, settings);
  conform_keys(keys, settings);
  if (domain.prepare) {
    domain.prepare(settings);
  }
  settings.suggest("radio.model", "all");

  Team team = complete_team(registry, settings, squads);
  for (const Squad& squad : team.squads) {
    suggest_own_keys(squad.policy, keys, settings);
  }
  for (const std::optional<PolicySpec>& policy : {team.central, team.coordinator}) {
    if (policy) {
      suggest_own_keys(*policy, keys, settings);
    }
  }
  return team;
}

/// Removes the keys such as `list.3`, whose list the scenario leaves to its default.
std::map<std::string, Settings> take_list_edits(const std::vector<Key>& keys, Settings& settings) {
  std::map<std::string, Settings> edits;
  for (const Key& key : keys) {
    if (key.kind != Kind::kNumbers) {
      continue;
    }
    if (Settings items = settings.take(key.name); !items.entries().empty()) {
      edits.emplace(key.name, std::move(items));
    }
  }
  return edits;
}

void edit_lists(const std::map<std::string, Settings>& edits, const Settings& defaults,
                Settings& settings) {
  for (const auto& [key, items] : edits) {
    if (!defaults.has(key)) {
      settings.reject(key, "has no default whose items could change; give the whole list");
    }
    settings.set(key, defaults.at(key));
    for (const auto& [index, item] : items.entries()) {
      override_key(settings, fmt::format("{}.{}", key, index), item.value);
    }
  }
}

}  // namespace

const DomainSpec& choose_domain(const Registry& registry, Settings& settings) {
  // First of all, because a later format would show as unknown keys.
  const bool numbered = settings.has("version") && settings.at("version").is_number();
  const double format = numbered ? settings.number("version") : kScenarioFormat;
  if (format > kScenarioFormat) {
    settings.reject("version", fmt::format("this Muster reads up to format {}", kScenarioFormat));
  }
  if (!settings.has("domain")) {
    settings.reject("domain", "every scenario needs this key; `muster list` shows the domains");
  }
  const DomainSpec& domain = *blaming(settings, "domain", [&] {
    return &registry.domain(conform({.kind = Kind::kText}, settings.at("domain")).text());
  });
  settings.set("domain", domain.name);
  if (format == 1) {
    if (domain.migrate) {
      domain.migrate(settings, 1);
    }
    settings.set("version", kScenarioFormat);
  }
  return domain;
}

Team resolve(const Registry& registry, const DomainSpec& domain, Settings& settings) {
  const std::vector<Key> keys = registry.keys(domain.name);
  if (const auto edits = take_list_edits(keys, settings); !edits.empty()) {
    Settings defaults = settings;
    resolve_keys(registry, domain, keys, defaults);
    edit_lists(edits, defaults, settings);
  }
  return resolve_keys(registry, domain, keys, settings);
}

Registry without_attaching(Registry registry) {
  for (DomainSpec& domain : registry.domains) {
    domain.attach = nullptr;
  }
  return registry;
}

Settings shared_part(const std::vector<Key>& keys, const Settings& settings) {
  Settings shared;
  for (const auto& [name, entry] : settings.entries()) {
    const auto key = std::ranges::find(keys, name, &Key::name);
    if (key == keys.end() ? is_free_form(name) : key->shared) {
      shared.set(name, Settings::Entry{.value = entry.value, .file = entry.file});
    }
  }
  return shared;
}

}  // namespace muster
