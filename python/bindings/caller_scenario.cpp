#include "python/bindings/caller_scenario.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/error.h"
#include "base/names.h"
#include "model/scenario/idle_keys.h"
#include "model/scenario/resolve.h"
#include "model/scenario/scenario_file.h"

namespace muster::python {
namespace {

constexpr const char* kCaller = "the caller";
constexpr const char* kKeyword = "keyword";
constexpr std::array kKeysOfRuns{"name",     "trials",      "load",    "command",
                                 "on_fault", "deadline_ms", "rejoin_s"};

Settings written_of(const std::string& name, const Value::Table& keywords) {
  Settings written = read_scenario(name);
  for (const auto& [key, value] : keywords) {
    override_key(written, key, value);
  }
  for (auto [key, entry] : written.entries()) {
    if (entry.origin == "command line") {
      entry.origin = kKeyword;
      written.set(key, std::move(entry));
    }
  }
  return written;
}

bool is_keyword(const Settings& settings, const std::string& key) {
  return settings.has(key) && settings.entry(key).origin == kKeyword;
}

/// Removes the keys that only a run or a sweep would read, and returns what to say of them.
std::vector<std::string> drop_keys_of_runs(Settings& written) {
  std::vector<std::string> sentences;
  for (const char* key : kKeysOfRuns) {
    if (is_keyword(written, key)) {
      sentences.push_back(fmt::format("{} has no effect in an environment", key));
    }
    written.erase(key);
  }
  if (!written.take("sweep").entries().empty()) {
    sentences.emplace_back(
        "an environment leaves out the scenario's [sweep] table; give one cell's keys as keywords");
  }
  return sentences;
}

bool strikes_coordinator(const Value& fault) {
  return fault.is<Value::Table>() && std::ranges::any_of(fault.table(), [](const auto& member) {
           const Value& value = member.second;
           return value.is<std::string>() && same_name(value.text(), "coordinator");
         });
}

/// Registers the caller as a policy with the defaults of the scenario's, whose name it returns.
std::string add_caller(Registry& registry, Settings settings) {
  const DomainSpec& domain = choose_domain(registry, settings);
  settings.suggest("policy", domain.default_policy);
  const PolicySpec replaced = blaming(settings, "policy", [&] {
    return registry.policy(domain.name,
                           conform({.kind = Kind::kText}, settings.at("policy")).text());
  });
  const PolicySpec caller{.domain = domain.name,
                          .name = kCaller,
                          .defaults = replaced.defaults,
                          .prepare = replaced.prepare};
  registry.loaders.emplace_back([caller](const std::string& /*domain*/, const std::string& name) {
    return name == caller.name ? std::optional(caller) : std::nullopt;
  });
  return replaced.name;
}

/// Whether the world's rules depend on who hears whom, as a reward that the radio limits does.
bool world_uses_radio(const Scenario& scenario) {
  struct Spy : Hearing {
    bool perfect() const override { return asked = true; }
    const Rows<std::uint32_t>& audible() override {
      asked = true;
      return nobody;
    }
    mutable bool asked = false;
    Rows<std::uint32_t> nobody;
  } spy;
  spy.nobody.pad_to(scenario.agents);
  const std::vector<float> actions(scenario.agents * scenario.rules.action_size);
  const std::vector<std::uint8_t> absent(scenario.agents, 1);
  scenario.rules.make_world(0)->step({0, actions, absent}, spy);
  return spy.asked;
}

}  // namespace

CallerScenario::CallerScenario(Registry registry, const std::string& name,
                               const Value::Table& keywords)
    : written_(written_of(name, keywords)),
      left_out_(drop_keys_of_runs(written_)),
      registry_(std::move(registry)),
      policy_(add_caller(registry_, written_)),
      scenario_(resolve_first()) {
  const Settings& settings = scenario_.settings;
  if (first_slot() == scenario_.agents) {
    settings.reject("team", "it lists every agent, and leaves none for the caller to play");
  }
  if (std::ranges::any_of(scenario_.squads, [](const Squad& squad) {
        return squad.agents > 0 && !squad.command.empty();
      })) {
    settings.reject("team", "an environment starts no `command`");
  }
  for (const auto& [key, entry] : settings.entries()) {
    if (entry.file || key.starts_with("code.")) {
      written_.set(key, entry);
    }
  }
}

Scenario CallerScenario::resolve(Settings written) const {
  written.set("policy", kCaller);
  Scenario scenario(registry_, std::move(written));
  scenario.settings.set("policy", policy_);
  return scenario;
}

Scenario CallerScenario::resolve_first() {
  if (written_.has("faults") && written_.at("faults").is<Value::List>() &&
      !is_keyword(written_, "faults")) {
    Value::List faults = written_.at("faults").list();
    if (std::erase_if(faults, strikes_coordinator) > 0) {
      Settings spared = written_;
      spared.set("faults", Value(std::move(faults)));
      if (Scenario scenario = resolve(spared); !scenario.has_coordinator()) {
        written_ = std::move(spared);
        left_out_.emplace_back(
            "the coordinator's faults are left out, as no coordinator plays in this environment");
        return scenario;
      }
    }
  }
  return resolve(written_);
}

Scenario CallerScenario::with_seed(std::int64_t seed) const {
  Settings written = written_;
  override_key(written, "seed", seed);
  return resolve(std::move(written));
}

std::vector<std::string> CallerScenario::idle_keywords(bool uses_radio) const {
  std::vector<std::string> sentences = left_out_;
  const PolicySpec replaced = registry_.policy(scenario_.domain.name, policy_);
  if (!replaced.coordinator.empty() && !scenario_.settings.has("coordinator.policy")) {
    sentences.push_back(
        fmt::format("{} brings no coordinator to an environment; coordinator.policy={} adds it",
                    replaced.name, replaced.coordinator));
  }
  if (is_keyword(written_, "policy") && replaced.resolve) {
    sentences.emplace_back("policy has no effect here, as you play its agents; list it in team");
  }
  for (const auto& [key, entry] : written_.entries()) {
    if (key.starts_with("code.") && entry.origin == kKeyword && !entry.file) {
      sentences.push_back(key + " has no effect here; it needs a Python policy in team");
    }
  }
  Scenario played = scenario_;
  // The keys' `needs` know a user's own policy by the colon in its name.
  played.settings.set("policy", "python:caller");
  played.squads.back().policy.uses_radio =
      uses_radio || (!played.rules.external && world_uses_radio(played));
  IdleKeys idle(registry_);
  idle.add(played);
  for (const auto& [key, lack] : idle.needs()) {
    if (is_keyword(written_, key)) {
      const bool silent = lack == "a policy that uses the radio";
      const bool of_policy = lack.starts_with("policy=");
      sentences.push_back(fmt::format("{} has no effect here; it needs {}{}", key,
                                      silent ? "message_size" : lack, of_policy ? " in team" : ""));
    }
  }
  return sentences;
}

}  // namespace muster::python
