#include "launch/pettingzoo/pettingzoo.h"

#include <algorithm>

#include "agent/pettingzoo/random.h"
#include "base/assets.h"
#include "base/error.h"
#include "launch/pettingzoo/inspection.h"
#include "launch/python_policies.h"
#include "model/pettingzoo/agents.h"

namespace muster {
namespace pettingzoo {
namespace {

std::vector<Key> keys() {
  return {
      {.name = "pettingzoo.env",
       .kind = Kind::kText,
       .help = "What makes the parallel environment: package.module:function or file.py:function"},
      {.name = "pettingzoo.args.*", .help = "Its keyword arguments"},
      {.name = "pettingzoo.position",
       .kind = Kind::kText,
       .help = "A function from the environment and an agent's name to x and y"},
      {.name = "pettingzoo.sight",
       .kind = Kind::kText,
       .help = "A function from the environment and two names to whether nothing is between them",
       .needs =
           [](const Settings& settings) {
             return settings.text("radio.model") == "line-of-sight" ? ""
                                                                    : "radio.model=line-of-sight";
           }},
      {.name = "pettingzoo.landmarks.*",
       .kind = Kind::kText,
       .help = "For each kind of thing to draw, a function from the environment to its places"},
      {.name = "pettingzoo.idle",
       .kind = Kind::kNumbers,
       .help = "The action of an absent agent, or one number for all its parts; by default zeros"},
      {.name = "pettingzoo.max_steps",
       .kind = Kind::kInteger,
       .preset = 10'000,
       .help = "A trial that still has agents after this many steps ends as unfinished",
       .low = 1,
       .high = 1e7},
      {.name = "pettingzoo.package",
       .kind = Kind::kText,
       .help = "Muster sets it: the name and version of the installed package that `env` names"},
      {.name = kAgentsKey,
       .kind = Kind::kTables,
       .help = "Muster sets it: the environment's agents and their spaces",
       .shared = true},
  };
}

std::size_t longest(const std::vector<Agent>& agents, std::size_t Agent::* size) {
  return std::ranges::max(agents, {}, size).*size;
}

Rules rules_of(const Settings& settings) {
  // An environment may hold anything, such as a surface to draw on. Few lanes are enough anyway,
  // since its step costs as much as a round trip.
  constexpr std::size_t kEnvironmentBytes = std::size_t{8} << 20;
  const std::vector<Agent> agents = read_agents(settings);
  Rules rules{
      .action_size = longest(agents, &Agent::action_size),
      .max_ticks = settings.count("pettingzoo.max_steps"),
      .lane_bytes = kEnvironmentBytes + 16 * agents.size() * longest(agents, &Agent::row_size),
      .setting = without_folder(settings.text("pettingzoo.env")),
      .make_world =
          [start = runtime().open(settings)](RandomKey key) {
            return start(Random(key, purpose("env_seed")).bits() >> 1);
          },
      .has_positions = settings.has("pettingzoo.position"),
      .has_obstacles = settings.has("pettingzoo.sight"),
      .external = true,
      .agents_leave = true};
  for (const Agent& agent : agents) {
    rules.more_columns.push_back("return." + agent.name);
    rules.agent_names.push_back(agent.name);
  }
  return rules;
}

Scenery scenery_of(const Settings& settings) {
  Value::List names;
  for (const Agent& agent : read_agents(settings)) {
    names.emplace_back(agent.name);
  }
  return {.fixed = Value::Table{{"names", names}}};
}

Spaces spaces_of(const Settings& settings) {
  return {.observation_size = longest(read_agents(settings), &Agent::row_size), .has_goal = true};
}

Episodes refuse_episodes(const Settings& /*settings*/) {
  return [](std::uint32_t) -> std::unique_ptr<World> {
    throw InputError("this world runs only under Python: use `python3 -m muster`");
  };
}

}  // namespace

Runtime& runtime() {
  static Runtime chosen{outside_python().interpreter, outside_python().program, refuse_episodes};
  return chosen;
}

}  // namespace pettingzoo

void add_pettingzoo_domain(Registry& registry) {
  using namespace pettingzoo;
  registry.add(
      DomainSpec{.name = "pettingzoo",
                 .help = "Any PettingZoo parallel environment",
                 .agent_noun = "slot",
                 .default_policy = "random",
                 .keys = keys(),
                 .columns = {"return", "env_seed"},
                 .curve_label = "mean reward per step",
                 .build = rules_of,
                 .drawer = {std::string(asset("viewer/pettingzoo/drawer.js")), scenery_of},
                 .spaces = spaces_of,
                 .attach = [code = std::make_shared<PythonCode>(runtime().interpreter)](
                               Settings& settings) { inspect_environment(*code, settings); },
                 .program = runtime().program});
  registry.add(random_policy());
}

}  // namespace muster
