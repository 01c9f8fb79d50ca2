#include "model/pettingzoo/agents.h"

#include <stdexcept>

namespace muster::pettingzoo {
namespace {

Agent read_agent(const Value& table) {
  const auto part = [&](std::string_view name) -> const Value& {
    const Value* found = table.find(name);
    return found != nullptr ? *found : throw std::out_of_range("a part is missing");
  };
  Agent agent{.name = part("name").text(),
              .row_size = static_cast<std::size_t>(part("row_size").integer())};
  for (const Value& number : part("action").list()) {
    const Value::List& facts = number.list();
    agent.action.push_back(
        {facts.at(0).number(), facts.at(1).number(), facts.at(2).flag(), facts.at(3).flag()});
    agent.action_size += agent.action.back().wide ? 4 : 1;
  }
  if (const Value* mask = table.find("mask")) {
    agent.mask = mask->integer();
  }
  return agent;
}

}  // namespace

std::vector<Agent> read_agents(const Settings& settings) {
  std::vector<Agent> agents;
  try {
    for (const Value& table : settings.at(kAgentsKey).list()) {
      agents.push_back(read_agent(table));
    }
  } catch (const std::exception&) {
    agents.clear();
  }
  if (agents.size() != settings.count("agents")) {
    settings.reject(kAgentsKey, "it is missing or damaged");
  }
  return agents;
}

}  // namespace muster::pettingzoo
