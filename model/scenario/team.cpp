#include "model/scenario/team.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/names.h"

namespace muster {
namespace {

constexpr const char* kCoordinatorKey = "coordinator.policy";
constexpr const char* kCommandKey = "coordinator.command";

PolicySpec find_policy(const Registry& registry, Settings& settings, const std::string& key,
                       const std::string& name) {
  if (name.find(',') < name.rfind(':') && name.find(':') < name.find(',')) {
    throw InputError("name one policy; comma lists are for `muster sweep`");
  }
  PolicySpec policy = registry.policy(settings.text("domain"), name);
  if (policy.on_radio && key != kCoordinatorKey) {
    throw InputError(fmt::format("{} plays no agent; it is for {}", policy.name, kCoordinatorKey));
  }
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

void put_under_orders(const Registry& registry, Settings& settings, std::vector<Squad>& squads) {
  const std::string key = settings.text("domain") + ".fallback";
  if (!settings.has(key)) {
    settings.reject("policy", "it is central, but the domain has no `fallback` for its agents");
  }
  const PolicySpec fallback = policy_named_by(registry, settings, key);
  if (fallback.central || !fallback.coordinator.empty()) {
    settings.reject(key, "needs a coordinator itself; name a decentralized policy");
  }
  for (Squad& squad : squads) {
    if (squad.policy.central) {
      squad.policy = fallback;
      squad.takes_orders = true;
    }
  }
}

std::optional<PolicySpec> read_coordinator(const Registry& registry, Settings& settings,
                                           const Team& team) {
  for (const Squad& squad : team.squads) {
    if (squad.agents > 0 && !squad.policy.coordinator.empty()) {
      settings.suggest(kCoordinatorKey, squad.policy.coordinator);
    }
  }
  const bool has_command = !coordinator_command(settings).empty();
  if (!has_command &&
      (!settings.has(kCoordinatorKey) || same_name(settings.text(kCoordinatorKey), "none"))) {
    return std::nullopt;
  }
  if (team.central) {
    settings.reject(has_command ? kCommandKey : kCoordinatorKey,
                    fmt::format("it joins a decentralized team, but {} has an "
                                "all-seeing coordinator already",
                                team.central->name));
  }
  if (has_command) {
    return PolicySpec{.name = kCommandKey, .on_radio = true, .needs_processes = true};
  }
  PolicySpec policy = policy_named_by(registry, settings, kCoordinatorKey);
  // A loader cannot tell what a class is for.
  if (policy.central || (!policy.on_radio && !policy.resolve)) {
    settings.reject(kCoordinatorKey,
                    policy.central ? "it needs the whole state, which the radio does not give; "
                                     "name it as `policy`"
                                   : "it plays an agent, and a coordinator has no observation");
  }
  return policy;
}

}  // namespace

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

std::vector<std::string> coordinator_command(const Settings& settings) {
  return words_of(settings.has(kCommandKey) ? &settings.at(kCommandKey) : nullptr);
}

Team complete_team(const Registry& registry, Settings& settings, std::vector<Squad> squads) {
  Team team{.squads = std::move(squads)};
  if (std::ranges::any_of(team.squads,
                          [](const Squad& s) { return s.policy.central && s.agents > 0; })) {
    team.central = team.squads.back().policy;
    put_under_orders(registry, settings, team.squads);
  }
  team.coordinator = read_coordinator(registry, settings, team);
  return team;
}

}  // namespace muster
