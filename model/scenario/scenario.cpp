#include "model/scenario/scenario.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/log.h"
#include "model/scenario/resolve.h"
#include "model/scenario/team.h"

namespace muster {
namespace {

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

void check_policies(const Team& team, const Settings& settings) {
  const auto check = [&](const PolicySpec& policy) {
    if (policy.check) {
      policy.check(settings);
    }
  };
  for (const std::optional<PolicySpec>& policy : {team.central, team.coordinator}) {
    if (policy) {
      check(*policy);
    }
  }
  for (const Squad& squad : team.squads) {
    if (squad.agents > 0 && squad.command.empty()) {
      check(squad.policy);
    }
  }
}

Point place_coordinator(const DomainSpec& domain, Settings& settings) {
  const std::string key = "coordinator.position";
  Point place;
  if (settings.has(key)) {
    const std::vector<double> numbers = settings.numbers(key);
    if (numbers.size() != 2) {
      settings.reject(key, "must be [x, y]");
    }
    place = {numbers[0], numbers[1]};
  }
  if (domain.coordinator_position) {
    place = domain.coordinator_position(settings);
  }
  settings.set(key, Value::List{place.x, place.y});
  return place;
}

Value::Table problem_of(const Rules& rules, bool all_seeing) {
  Value::Table problem{{"setting", rules.setting}};
  problem.insert(problem.end(), rules.conditions.begin(), rules.conditions.end());
  problem.emplace_back("sight", all_seeing ? "whole state" : "own observations");
  problem.emplace_back("orders", all_seeing ? "bypass the radio" : "none or by radio");
  return problem;
}

}  // namespace

Scenario::Scenario(const Registry& registry, Settings written)
    : settings(std::move(written)), domain(choose_domain(registry, settings)) {
  for (const char* table : {"sweep", "reproduce", "benchmark"}) {
    settings.take(table);
  }
  Team team = resolve(registry, domain, settings);
  check_policies(team, settings);
  squads = std::move(team.squads);
  central = std::move(team.central);
  coordinator = std::move(team.coordinator);
  agents = settings.count("agents");
  trials = settings.count("trials");
  seed_ = settings.count("seed");

  radio = blaming(settings, "radio.model",
                  [&] { return registry.radio(domain.name, settings.text("radio.model")); });
  settings.set("radio.model", radio.name);
  check_burst(settings);
  clearance = radio.build ? radio.build(settings) : nullptr;
  if (coordinator) {
    coordinator_position = place_coordinator(domain, settings);
  }

  faults = read_faults(settings, domain.agent_noun, has_coordinator());
  shared = shared_part(registry.keys(domain.name), settings);
  if (settings.has("load")) {
    loaded = load_matching(settings, blank_saved_policy());
  }
  rules = domain.build(settings);
  if ((radio.reach == Reach::kRange || radio.build_fading) && !rules.has_positions) {
    settings.reject("radio.model", "it needs the agents' positions, and this world gives none");
  }
  domain.columns.insert(domain.columns.end(), rules.more_columns.begin(), rules.more_columns.end());
  problem = problem_of(rules, is_bound());
}

std::string Scenario::slot_name(std::size_t slot) const {
  if (slot < rules.agent_names.size()) {
    return rules.agent_names[slot];
  }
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
  if (!is_coordinator(slot)) {
    return squad_of(slot).policy;
  }
  return central ? *central : *coordinator;
}

std::vector<std::string> Scenario::command_of(std::size_t slot) const {
  if (!is_coordinator(slot)) {
    return squad_of(slot).command;
  }
  return coordinator ? coordinator_command(settings) : std::vector<std::string>();
}

bool Scenario::needs_processes() const {
  return domain.program || (has_coordinator() && policy_of(agents).needs_processes) ||
         std::ranges::any_of(squads, [](const Squad& s) {
           return s.agents > 0 && (s.policy.needs_processes || !s.command.empty());
         });
}

bool Scenario::runs_main_policy(std::size_t slot) const {
  return central ? is_coordinator(slot) : slot < agents && &squad_of(slot) == &squads.back();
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
  if (!policy.fingerprint || (!central && squads.back().agents == 0)) {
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
  if (coordinator && coordinator->fingerprint) {
    log("muster", "warning: only the agents are saved, and not the coordinator on the radio");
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
