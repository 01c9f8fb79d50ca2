#include "model/scenario/faults.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "base/error.h"
#include "base/names.h"
#include "model/scenario/key.h"

namespace muster {
namespace {

Outage read_outage(const Value& fault) {
  const Value* at = fault.find("at");
  if (at == nullptr) {
    throw InputError("a fault needs `at`, the tick when it starts");
  }
  Outage outage{.at = static_cast<std::uint32_t>(at->integer())};
  if (const Value* back = fault.find("back")) {
    outage.back = static_cast<std::uint32_t>(back->integer());
  }
  if (outage.back <= outage.at) {
    throw InputError("`back` must be later than `at`");
  }
  return outage;
}

std::size_t read_agent(const Value& who, const std::string& noun, std::size_t agents) {
  const std::string name = conform({.kind = Kind::kText}, who).text();
  const bool named = same_name(name.substr(0, noun.size() + 1), noun + "_");
  const char* const end = name.data() + name.size();
  std::size_t slot = 0;
  const auto [stop, error] =
      std::from_chars(name.data() + (named ? noun.size() + 1 : 0), end, slot);
  if (error != std::errc() || stop != end || slot >= agents) {
    throw InputError(fmt::format("there is no \"{0}\": the agents are {1}_0 to {1}_{2}", name, noun,
                                 agents - 1));
  }
  return slot;
}

std::vector<std::uint32_t> read_groups(const Value& groups, const std::string& noun,
                                       std::size_t agents) {
  const auto is_list = [](const Value& value) { return value.is<Value::List>(); };
  if (!is_list(groups) || !std::ranges::all_of(groups.list(), is_list)) {
    throw InputError("`cut` must be a list of groups of agents, such as [[0, 1], [2, 3]]");
  }
  std::vector<std::uint32_t> group_of(agents, 0);
  std::uint32_t number = 0;
  for (const Value& group : groups.list()) {
    ++number;
    for (const Value& member : group.list()) {
      if (std::exchange(group_of[read_agent(member, noun, agents)], number) != 0) {
        throw InputError(fmt::format("`cut` lists {} twice", to_toml(member)));
      }
    }
  }
  return group_of;
}

void add_fault(FaultPlan& plan, Value fault, const std::string& noun, std::size_t agents,
               bool has_coordinator) {
  const Value groups = fault.find("cut") != nullptr ? std::exchange(fault["cut"], "") : Value();
  fault = conform_table({{.name = "kill", .kind = Kind::kText},
                         {.name = "cut", .kind = Kind::kText},
                         {.name = "at", .kind = Kind::kInteger, .low = 0, .high = 4e9},
                         {.name = "back", .kind = Kind::kInteger, .low = 0, .high = 4e9}},
                        fault);
  const Value* victim = fault.find("kill");
  if ((victim == nullptr) == groups.empty()) {
    throw InputError("a fault needs either `kill` or `cut`");
  }
  if (victim == nullptr) {
    plan.cuts.push_back({read_groups(groups, noun, agents), read_outage(fault)});
  } else if (!same_name(victim->text(), "coordinator")) {
    plan.kills.push_back({read_agent(*victim, noun, agents), read_outage(fault)});
  } else if (has_coordinator) {
    plan.kills.push_back({agents, read_outage(fault)});
  } else {
    throw InputError("this policy has no coordinator to kill");
  }
}

}  // namespace

bool FaultPlan::dead(std::size_t slot, std::uint32_t tick) const {
  return std::ranges::any_of(
      kills, [&](const Kill& kill) { return kill.slot == slot && kill.outage.covers(tick); });
}

std::uint32_t FaultPlan::latest_start() const {
  std::uint32_t latest = 0;
  for (const Kill& kill : kills) {
    latest = std::max(latest, kill.outage.at);
  }
  for (const Cut& cut : cuts) {
    latest = std::max(latest, cut.outage.at);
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
      add_fault(plan, fault, agent_noun, settings.count("agents"), has_coordinator);
    }
  } catch (const InputError& error) {
    settings.reject("faults", error.what());
  }
  return plan;
}

}  // namespace muster
