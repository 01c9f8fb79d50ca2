#include "model/scenario/scenario.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/error.h"
#include "base/files.h"
#include "base/log.h"
#include "base/names.h"
#include "model/scenario/scenario_file.h"

namespace muster {
namespace {

/// Runs `work`, and blames the key for any bad input that it meets.
template <class Work>
auto blaming(const Settings& settings, const std::string& key, const Work& work) {
  try {
    return work();
  } catch (const InputError& error) {
    settings.reject(key, error.what());
  }
}

/// Keys that belong to the user's own policies, and so have no declaration.
bool is_free_form(const std::string& key) {
  return key.starts_with("params.") || key.starts_with("code.");
}

const DomainSpec& choose_domain(const Registry& registry, Settings& settings) {
  // First of all, because a later format would show as unknown keys.
  if (settings.has("version") && settings.at("version").is_number() &&
      settings.number("version") > 1) {
    settings.reject("version", "this Muster reads format version 1");
  }
  if (!settings.has("domain")) {
    settings.reject("domain", "every scenario needs this key; `muster list` shows the domains");
  }
  const DomainSpec& domain = *blaming(settings, "domain", [&] {
    return &registry.domain(conform({.kind = Kind::kText}, settings.at("domain")).text());
  });
  settings.set("domain", domain.name);
  return domain;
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
  for (const auto& [name, entry] : settings.entries()) {
    if (!is_free_form(name) && std::ranges::find(keys, name, &Key::name) == keys.end()) {
      const std::string nearest = nearest_name(name, names_of(keys));
      const bool under_table = !entry.folder.empty() && name.ends_with("." + nearest);
      settings.reject(name, fmt::format("unknown key; did you mean {}{}?", nearest,
                                        under_table ? ", above the first [table]" : ""));
    }
  }
  for (const Key& key : keys) {
    if (!key.preset.empty()) {
      settings.suggest(key.name, key.preset);
    }
    if (settings.has(key.name)) {
      conform_key(key, settings);
    }
  }
}

/// Applies a key such as `list.3`, whose list the scenario leaves to its default.
void edit_default_lists(const Registry& registry, const std::vector<Key>& keys,
                        Settings& settings) {
  for (const Key& key : keys) {
    if (key.kind != Kind::kNumbers) {
      continue;
    }
    const Settings items = settings.take(key.name);
    if (items.entries().empty()) {
      continue;
    }
    const Settings unedited = Scenario(registry, settings).settings;
    if (!unedited.has(key.name)) {
      settings.reject(key.name, "has no default whose items could change; give the whole list");
    }
    settings.set(key.name, unedited.at(key.name));
    for (const auto& [index, item] : items.entries()) {
      override_key(settings, key.name + "." + index, item.value);
    }
  }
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

PolicySpec find_policy(const Registry& registry, Settings& settings, const std::string& key,
                       const std::string& name) {
  PolicySpec policy = registry.policy(settings.text("domain"), name);
  if (const auto resolve = policy.resolve) {
    resolve(settings, key, policy);
  }
  return policy;
}

PolicySpec policy_named_by(const Registry& registry, Settings& settings, const std::string& key) {
  PolicySpec policy = blaming(
      settings, key, [&] { return find_policy(registry, settings, key, settings.text(key)); });
  settings.set(key, policy.name);
  return policy;
}

std::vector<std::string> words_of(const Value* command) {
  std::vector<std::string> words;
  if (command != nullptr) {
    std::ranges::transform(command->list(), std::back_inserter(words), &Value::text);
  }
  return words;
}

Squad read_squad(const Registry& registry, Settings& settings, const Value& table) {
  const Value squad = conform_table({{.name = "agents", .kind = Kind::kInteger, .low = 0},
                                     {.name = "policy", .kind = Kind::kText},
                                     {.name = "command", .kind = Kind::kTexts}},
                                    table);
  const Value* agents = squad.find("agents");
  const Value* policy = squad.find("policy");
  if (agents == nullptr || (policy == nullptr) == (squad.find("command") == nullptr)) {
    throw InputError("each entry needs `agents`, and either `policy` or `command`");
  }
  return {.agents = static_cast<std::size_t>(agents->integer()),
          .policy = policy != nullptr
                        ? find_policy(registry, settings, "team", policy->text())
                        : find_policy(registry, settings, "policy", settings.text("policy")),
          .command = words_of(squad.find("command"))};
}

/// The listed squads, and last the one on the scenario's own policy, which may be empty.
std::vector<Squad> read_squads(const Registry& registry, Settings& settings) {
  Squad rest{.agents = settings.count("agents"),
             .policy = policy_named_by(registry, settings, "policy"),
             .command = words_of(settings.has("command") ? &settings.at("command") : nullptr)};
  std::vector<Squad> squads;
  for (const Value& table : settings.has("team") ? settings.at("team").list() : Value::List()) {
    squads.push_back(
        blaming(settings, "team", [&] { return read_squad(registry, settings, table); }));
    if (squads.back().agents > rest.agents) {
      settings.reject("team", fmt::format("lists more than agents = {}", settings.count("agents")));
    }
    if (squads.back().policy.central && squads.back().policy.name != rest.policy.name) {
      settings.reject("team", "a central policy must be the scenario's own `policy`");
    }
    rest.agents -= squads.back().agents;
  }
  squads.push_back(std::move(rest));
  return squads;
}

void call(const auto& hook, auto& settings) {
  if (hook) {
    hook(settings);
  }
}

/// Puts the agents of the central policy under its orders, with the fallback as their own policy.
void enlist_followers(const Registry& registry, Settings& settings, std::vector<Squad>& squads) {
  const std::string key = settings.text("domain") + ".fallback";
  const PolicySpec fallback = policy_named_by(registry, settings, key);
  if (fallback.central) {
    settings.reject(key, "needs a coordinator itself; name a decentralized policy");
  }
  call(fallback.prepare, settings);
  for (Squad& squad : squads) {
    if (squad.policy.central) {
      squad.policy = fallback;
      squad.takes_orders = true;
    }
  }
}

void check_burst(const Settings& settings) {
  const double burst = settings.number("radio.burst");
  const double loss = settings.number("radio.loss");
  if (burst != 0 && loss < 1 && burst * (1 - loss) < 1) {
    settings.reject("radio.burst",
                    fmt::format("independent losses of {} already come in runs of {:.4g}; use "
                                "more than that, or 0",
                                loss, 1 / (1 - loss)));
  }
}

SavedPolicy load_matching(const Settings& settings, const SavedPolicy& expected) {
  SavedPolicy saved =
      blaming(settings, "load", [&] { return decode_saved_policy(settings.file("load")); });
  if (saved.domain != expected.domain || saved.policy != expected.policy) {
    settings.reject("load", fmt::format("it holds the {} policy {}, not {}", saved.domain,
                                        saved.policy, expected.policy));
  }
  if (saved.fingerprint != expected.fingerprint) {
    settings.reject("load", fmt::format("it belongs to another model: \"{}\", where this is \"{}\"",
                                        saved.fingerprint, expected.fingerprint));
  }
  return saved;
}

}  // namespace

Scenario::Scenario(const Registry& registry, Settings written)
    : settings(std::move(written)), domain(choose_domain(registry, settings)) {
  settings.take("sweep");
  settings.take("reproduce");
  const std::vector<Key> keys = registry.keys(domain.name);
  edit_default_lists(registry, keys, settings);
  conform_keys(keys, settings);
  settings.suggest("policy", domain.default_policy);
  settings.suggest("agents", domain.default_agents);
  agents = settings.count("agents");
  trials = settings.count("trials");
  seed_ = settings.count("seed");

  // The first suggestion wins, so listed squads go before a policy that nobody may be left to run.
  squads = read_squads(registry, settings);
  for (const Squad& squad : squads) {
    call(squad.policy.prepare, settings);
  }
  call(domain.prepare, settings);
  if (std::ranges::any_of(squads,
                          [](const Squad& s) { return s.policy.central && s.agents > 0; })) {
    central = squads.back().policy;
    enlist_followers(registry, settings, squads);
    call(central->check, settings);
  }
  for (const Squad& squad : squads) {
    if (squad.agents > 0 && squad.command.empty()) {
      call(squad.policy.check, settings);
    }
  }

  settings.suggest("radio.model", "all");
  radio = blaming(settings, "radio.model",
                  [&] { return registry.radio(domain.name, settings.text("radio.model")); });
  settings.set("radio.model", radio.name);
  check_burst(settings);
  clearance = radio.build ? radio.build(settings) : nullptr;

  faults = read_faults(settings, domain.agent_noun, central.has_value());
  shared = shared_part(keys, settings);
  if (settings.has("load")) {
    loaded = load_matching(settings, blank_saved_policy());
  }
  rules = domain.build(settings);
}

std::string Scenario::slot_name(std::size_t slot) const {
  return is_coordinator(slot) ? "coordinator" : fmt::format("{}_{}", domain.agent_noun, slot);
}

const Squad& Scenario::squad_of(std::size_t agent) const {
  const Squad* squad = squads.data();
  while (agent >= squad->agents) {
    agent -= squad++->agents;
  }
  return *squad;
}

const PolicySpec& Scenario::policy_of(std::size_t slot) const {
  return is_coordinator(slot) ? *central : squad_of(slot).policy;
}

bool Scenario::needs_processes() const {
  return (central && central->needs_processes) || std::ranges::any_of(squads, [](const Squad& s) {
           return s.agents > 0 && (s.policy.needs_processes || !s.command.empty());
         });
}

bool Scenario::runs_main_policy(std::size_t slot) const {
  return central ? is_coordinator(slot) : &squad_of(slot) == &squads.back();
}

std::string_view Scenario::memory_of(std::size_t slot) const {
  if (!loaded || !runs_main_policy(slot)) {
    return {};
  }
  const std::size_t place = central ? 0 : slot - (agents - squads.back().agents);
  return loaded->minds[place % loaded->minds.size()];
}

SavedPolicy Scenario::blank_saved_policy() const {
  const PolicySpec& policy = central ? *central : squads.back().policy;
  if (!policy.fingerprint || !runs_main_policy(slots() - 1)) {
    settings.reject("policy", "it has nothing to save or load");
  }
  // Of `file.py:Class` only the class counts: its file may be moved.
  return {domain.name, policy.name.substr(policy.name.rfind(':') + 1), policy.fingerprint(shared)};
}

SavedPolicy Scenario::saved_policy(std::map<std::size_t, std::string> minds) const {
  if (minds.empty()) {
    throw std::runtime_error("there is nothing to save: nobody on the policy outlived trial 0");
  }
  SavedPolicy saved = blank_saved_policy();
  std::vector<std::string> absent;
  for (std::size_t slot = 0; slot < slots(); ++slot) {
    if (!runs_main_policy(slot)) {
      continue;
    }
    if (!minds.contains(slot)) {
      absent.push_back(slot_name(slot));
    }
    saved.minds.push_back(std::move(minds[slot]));
  }
  if (!absent.empty()) {
    log("muster", fmt::format("warning: saved as untrained, being absent when trial 0 ended: {}",
                              fmt::join(absent, ", ")));
  }
  return saved;
}

RandomKey Scenario::trial_key(std::uint64_t trial) const {
  return derive_key(seed_, purpose("trial"), trial);
}

RandomKey Scenario::mind_key(std::uint64_t trial, std::size_t slot) const {
  return derive_key(derive_key(seed_, purpose("minds"), trial), purpose("slot"), slot);
}

}  // namespace muster
