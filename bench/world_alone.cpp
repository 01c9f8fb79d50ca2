// The yardstick for the Python environments: the world with no policy and no Python.
// Usage: world_alone LANES SCENARIO [KEY=VALUE...]. Prints agent-steps per second on one thread.

#include <fmt/format.h>

#include <chrono>

#include "launch/muster.h"
#include "model/scenario/scenario_file.h"
#include "world/simulation.h"

namespace muster {
namespace {

/// Plays the trials with the same random actions in every tick, and returns the agent-steps.
double play(const Scenario& scenario, std::vector<std::uint64_t> trials) {
  Random random(trials.front(), purpose("actions"));
  std::vector<float> actions(trials.size() * scenario.agents * scenario.rules.action_size);
  for (float& number : actions) {
    number = static_cast<float>(random.uniform(-1, 1));
  }
  double agent_steps = 0;
  Simulation simulation(scenario, std::move(trials), {.trial = [](const TrialResult&) {}});
  while (!simulation.done()) {
    simulation.observe();
    const std::size_t floats = simulation.live_lanes().size() * scenario.rules.action_size;
    for (std::size_t agent = 0; agent < scenario.agents; ++agent) {
      const float* own = &actions[agent * floats];
      simulation.inputs().replies[agent].actions.assign(own, own + floats);
      simulation.check(agent);
    }
    agent_steps += static_cast<double>(simulation.live_lanes().size() * scenario.agents);
    simulation.step();
  }
  return agent_steps;
}

}  // namespace
}  // namespace muster

int main(int argc, char** argv) try {
  using namespace muster;
  const std::vector<std::string> words(argv, argv + argc);
  const std::size_t lanes = std::stoul(words.at(1));
  const std::string& name = words.at(2);
  const Scenario scenario(builtin_registry(),
                          read_scenario(name, {words.begin() + 3, words.end()}));
  const auto start = std::chrono::steady_clock::now();
  double agent_steps = 0;
  for (TrialSet trials(0, scenario.trials); !trials.empty();) {
    agent_steps += play(scenario, trials.take(lanes));
  }
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
  fmt::print("{}\n", agent_steps / elapsed.count());
} catch (const std::exception& error) {
  std::fprintf(stderr, "world_alone: %s\n", error.what());
  return 1;
}
