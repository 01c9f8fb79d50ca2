#include "model/scenario/faults.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <utility>

#include "base/error.h"
#include "base/names.h"
#include "model/scenario/key.h"

namespace muster {
namespace {

Outage read_outage(const Value& fault) {
  Outage outage;
  if (const Value* at = fault.find("at")) {
    outage.at = static_cast<std::uint32_t>(at->integer());
  }
  if (const Value* back = fault.find("back")) {
    outage.back = static_cast<std::uint32_t>(back->integer());
  }
  if (outage.back <= outage.at) {
    throw InputError("`back` must be later than `at`");
  }
  return outage;
}

/// Whom a fault may name.
struct Team {
  std::string noun;
  std::size_t agents;
  bool has_coordinator;
};

std::size_t read_slot(const Value& who, const Team& team) {
  const std::string name = conform({.kind = Kind::kText}, who).text();
  if (same_name(name, "coordinator")) {
    if (!team.has_coordinator) {
      throw InputError("this policy has no coordinator");
    }
    return team.agents;
  }
  const bool named = same_name(name.substr(0, team.noun.size() + 1), team.noun + "_");
  const char* const end = name.data() + name.size();
  std::size_t slot = 0;
  const auto [stop, error] =
      std::from_chars(name.data() + (named ? team.noun.size() + 1 : 0), end, slot);
  if (error != std::errc() || stop != end || slot >= team.agents) {
    throw InputError(fmt::format("there is no \"{0}\": the agents are {1}_0 to {1}_{2}", name,
                                 team.noun, team.agents - 1));
  }
  return slot;
}

std::vector<std::uint32_t> read_groups(const Value& groups, const Team& team) {
  const auto is_list = [](const Value& value) { return value.is<Value::List>(); };
  if (!is_list(groups) || !std::ranges::all_of(groups.list(), is_list)) {
    throw InputError("`cut` must be a list of groups of agents, such as [[0, 1], [2, 3]]");
  }
  std::vector<std::uint32_t> group_of(team.agents + 1, 0);
  std::uint32_t number = 0;
  for (const Value& group : groups.list()) {
    ++number;
    for (const Value& member : group.list()) {
      if (std::exchange(group_of[read_slot(member, team)], number) != 0) {
        throw InputError(fmt::format("`cut` lists {} twice", to_toml(member)));
      }
    }
  }
  return group_of;
}

FaultPlan::Crash read_crash(const Value& fault, const Team& team) {
  const Value* rate = fault.find("rate");
  if (rate == nullptr) {
    throw InputError("a crash needs `rate`, the chance of it in each tick");
  }
  FaultPlan::Crash crash{.end = team.agents, .rate = rate->number(), .window = read_outage(fault)};
  if (const Value& who = *fault.find("crash"); !same_name(who.text(), "agents")) {
    crash.first = read_slot(who, team);
    crash.end = crash.first + 1;
  }
  if (const Value* down = fault.find("down")) {
    crash.down = static_cast<std::uint32_t>(down->integer());
  }
  return crash;
}

void add_fault(FaultPlan& plan, Value fault, const Team& team) {
  const Value groups = fault.find("cut") != nullptr ? std::exchange(fault["cut"], "") : Value();
  fault = conform_table({{.name = "kill", .kind = Kind::kText},
                         {.name = "cut", .kind = Kind::kText},
                         {.name = "crash", .kind = Kind::kText},
                         {.name = "at", .kind = Kind::kInteger, .low = 0, .high = 4e9},
                         {.name = "back", .kind = Kind::kInteger, .low = 0, .high = 4e9},
                         {.name = "rate", .kind = Kind::kNumber, .low = 0, .high = 1},
                         {.name = "down", .kind = Kind::kInteger, .low = 1, .high = 4e9}},
                        fault);
  const auto has = [&](const char* member) { return fault.find(member) != nullptr; };
  if (std::ranges::count_if(std::array{"kill", "cut", "crash"}, has) != 1) {
    throw InputError("a fault needs either `kill`, `cut` or `crash`");
  }
  if (has("crash")) {
    plan.crashes.push_back(read_crash(fault, team));
  } else if (has("rate") || has("down")) {
    throw InputError("only a `crash` has `rate` and `down`; use `at` and `back`");
  } else if (!has("at")) {
    throw InputError("a fault needs `at`, the tick when it starts");
  } else if (has("cut")) {
    plan.cuts.push_back({read_groups(groups, team), read_outage(fault)});
  } else {
    plan.kills.push_back({read_slot(*fault.find("kill"), team), read_outage(fault)});
  }
}

}  // namespace

bool FaultPlan::dead(std::size_t slot, std::uint32_t tick) const {
  return std::ranges::any_of(
      kills, [&](const Kill& kill) { return kill.slot == slot && kill.outage.covers(tick); });
}

bool FaultPlan::may_crash(std::size_t slot) const {
  return std::ranges::any_of(crashes, [&](const Crash& crash) {
    return crash.rate > 0 && crash.first <= slot && slot < crash.end;
  });
}

std::uint32_t FaultPlan::latest_start() const {
  std::uint32_t latest = 0;
  for (const Kill& kill : kills) {
    latest = std::max(latest, kill.outage.at);
  }
  for (const Cut& cut : cuts) {
    latest = std::max(latest, cut.outage.at);
  }
  for (const Crash& crash : crashes) {
    latest = std::max(latest, crash.window.at);
  }
  return latest;
}

FaultPlan read_faults(const Settings& settings, const std::string& agent_noun,
                      bool has_coordinator) {
  FaultPlan plan;
  if (!settings.has("faults")) {
    return plan;
  }
  try {
    for (const Value& fault : settings.at("faults").list()) {
      add_fault(plan, fault, {agent_noun, settings.count("agents"), has_coordinator});
    }
  } catch (const InputError& error) {
    settings.reject("faults", error.what());
  }
  return plan;
}

}  // namespace muster
