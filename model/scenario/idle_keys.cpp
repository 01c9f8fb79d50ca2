#include "model/scenario/idle_keys.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>

#include "base/log.h"
#include "base/names.h"
#include "model/scenario/scenario_file.h"

namespace muster {
namespace {

/// A built-in scenario may hold keys for each of the policies that can run on it.
bool is_built_in(const Settings::Entry& entry) {
  return entry.folder.empty() &&
         std::ranges::count(builtin_scenarios(), entry.origin.substr(0, entry.origin.rfind(':'))) >
             0;
}

/// Nor did the user type a result folder's scenario, which has the keys of the one that it ran.
bool is_stored(const Settings::Entry& entry) {
  const std::filesystem::path file = entry.origin.substr(0, entry.origin.rfind(':'));
  return file.filename() == "scenario.toml" &&
         std::filesystem::exists(std::filesystem::path(entry.folder) / "summary.json");
}

/// A copy of a stored scenario lists every key, so one that is given may still be at its default.
bool changed(const Settings& settings, const Key& key) {
  if (!settings.given(key.name) || is_built_in(settings.entry(key.name))) {
    return false;
  }
  const Settings::Entry& entry = settings.entry(key.name);
  return (entry.suggested.empty() || entry.value != conform(key, entry.suggested)) &&
         !is_stored(entry);
}

bool declares(const std::vector<Key>& keys, const std::string& name) {
  return std::ranges::find(keys, name, &Key::name) != keys.end();
}

/// The policies that get to decide something. A fallback does so only without orders.
std::vector<const PolicySpec*> deciders(const Scenario& scenario) {
  std::vector<const PolicySpec*> policies;
  if (scenario.has_coordinator()) {
    policies.push_back(&scenario.policy_of(scenario.agents));
  }
  for (const Squad& squad : scenario.squads) {
    if (squad.agents > 0 && squad.command.empty() &&
        (!squad.takes_orders || coordinator_can_fail(scenario.settings))) {
      policies.push_back(&squad.policy);
    }
  }
  return policies;
}

/// For each key, what the scenario lacks for it to act; empty if it acts.
class Needs {
 public:
  Needs(const Registry& registry, const Scenario& scenario)
      : registry_(registry), scenario_(scenario), deciders_(deciders(scenario)) {}

  std::string of(const Key& key) const {
    const std::string& name = key.name;
    std::string lack = name.starts_with("radio.") ? of_radio_key(name) : of_core_key(name);
    if (lack.empty()) {
      lack = of_policy_key(name);
    }
    return lack.empty() && key.needs ? key.needs(scenario_.settings) : lack;
  }

  /// A user's own program may read any shared key, and talk.
  bool runs_users_code() const {
    return std::ranges::any_of(deciders_, &PolicySpec::needs_processes) ||
           std::ranges::any_of(scenario_.squads, [](const Squad& squad) {
             return squad.agents > 0 && !squad.command.empty();
           });
  }

  bool uses_radio() const {
    return runs_users_code() || std::ranges::any_of(deciders_, [](const PolicySpec* policy) {
             return policy->uses_radio && !policy->central;
           });
  }

 private:
  std::string of_core_key(const std::string& name) const {
    const bool continues = scenario_.settings.text("on_fault") == "continue";
    if (name == "deadline_ms" && !continues) {
      return "on_fault=continue";
    }
    if (name == "coordinator.position" && !scenario_.coordinator) {
      return "coordinator.policy";
    }
    if (name == "policy" && !scenario_.central && scenario_.squads.back().agents == 0) {
      return "more `agents` than `team` lists";
    }
    if (name == scenario_.domain.name + ".fallback") {
      if (!scenario_.central) {
        return "a central policy";
      }
      return coordinator_can_fail(scenario_.settings) ? "" : "a fault of the coordinator";
    }
    return "";
  }

  std::string of_radio_key(const std::string& name) const {
    if (std::string lack = of_radio_model_key(name); !lack.empty()) {
      return lack;
    }
    if (!uses_radio()) {
      return scenario_.central ? "a policy that uses the radio, which these orders bypass"
                               : "a policy that uses the radio";
    }
    const RadioSpec& radio = scenario_.radio;
    if (name == "radio.model") {
      const bool nothing_blocks = radio.name == "line-of-sight" && !scenario_.rules.has_obstacles;
      return nothing_blocks ? "a world with something in the way, and runs as radius" : "";
    }
    // A world in another program may block the sight, but tells of no walls.
    if (name == "radio.fading.wall" &&
        (!scenario_.rules.has_obstacles || scenario_.rules.external)) {
      return "a world with walls";
    }
    if (radio.reach == Reach::kNobody) {
      return "a radio.model other than " + radio.name;
    }
    const double loss = scenario_.settings.number("radio.loss");
    if (name == "radio.burst" && (loss == 0 || loss == 1)) {
      return "radio.loss between 0 and 1";
    }
    return "";
  }

  std::string of_radio_model_key(const std::string& name) const {
    std::vector<std::string> readers;
    for (const RadioSpec& radio : registry_.radios) {
      const bool has_range = radio.reach == Reach::kRange || radio.build_fading;
      if (declares(radio.keys, name) || (name == "radio.range" && has_range)) {
        if (radio.name == scenario_.radio.name) {
          return "";
        }
        readers.push_back("radio.model=" + radio.name);
      }
    }
    return fmt::format("{}", fmt::join(readers, " or "));
  }

  std::string of_policy_key(const std::string& name) const {
    const auto reads = [&](const PolicySpec* policy) { return declares(policy->keys, name); };
    if (runs_users_code() || std::ranges::any_of(deciders_, reads)) {
      return "";
    }
    if (std::ranges::any_of(scenario_.squads, [&](const Squad& squad) {
          return squad.takes_orders && reads(&squad.policy);
        })) {
      return "a fault of the coordinator, as only the fallback reads it";
    }
    std::vector<std::string> readers;
    for (const PolicySpec& policy : registry_.policies) {
      if (policy.domain == scenario_.domain.name && reads(&policy)) {
        readers.push_back((policy.on_radio ? "coordinator.policy=" : "policy=") + policy.name);
      }
    }
    return fmt::format("{}", fmt::join(readers, " or "));
  }

  const Registry& registry_;
  const Scenario& scenario_;
  std::vector<const PolicySpec*> deciders_;
};

}  // namespace

bool coordinator_can_fail(const Settings& settings) {
  return settings.text("on_fault") == "continue" ||
         (settings.has("faults") &&
          std::ranges::any_of(settings.at("faults").list(), [](const Value& fault) {
            return std::ranges::any_of(fault.table(), [](const auto& member) {
              const Value& value = member.second;
              return value.is<std::string>() && same_name(value.text(), "coordinator");
            });
          }));
}

void IdleKeys::add(const Scenario& scenario) {
  const Needs needs(registry_, scenario);
  const std::vector<Key> keys = registry_.keys(scenario.domain.name);
  const std::scoped_lock lock(mutex_);
  const auto note = [&](const std::string& key, const std::string& lack) {
    if (lack.empty()) {
      acting_.insert(key);
    } else {
      needs_.emplace(key, lack);
    }
  };
  for (const Key& key : keys) {
    if (changed(scenario.settings, key)) {
      note(key.name, needs.of(key));
    }
  }
  for (const auto& [key, entry] : scenario.settings.entries()) {
    if (key.starts_with("params.")) {
      note(key, needs.runs_users_code() ? "" : "a policy of your own, in Python or as a `command`");
    }
  }
  if (!scenario.faults.cuts.empty()) {
    note("the cut in faults", needs.uses_radio() ? "" : "a policy that uses the radio");
  }
  warnings_.insert(scenario.rules.warnings.begin(), scenario.rules.warnings.end());
  for (const PolicySpec* policy : deciders(scenario)) {
    if (std::string text = policy->warning ? policy->warning(scenario.settings) : "";
        !text.empty()) {
      warnings_.insert(std::move(text));
    }
  }
}

void IdleKeys::warn() const {
  for (const auto& [key, lack] : needs_) {
    if (!acting_.contains(key)) {
      log("muster", fmt::format("warning: {} has no effect here; it needs {}", key, lack));
    }
  }
  for (const std::string& warning : warnings_) {
    log("muster", "warning: " + warning);
  }
}

void warn_of_idle_keys(const Registry& registry, const Scenario& scenario) {
  IdleKeys idle(registry);
  idle.add(scenario);
  idle.warn();
}

}  // namespace muster
