#include "launch/commands.h"

#include "launch/commands/catalogue.h"
#include "launch/commands/completion.h"
#include "launch/commands/examples.h"
#include "launch/commands/parties.h"
#include "launch/commands/pictures.h"
#include "launch/commands/reproduce.h"
#include "launch/commands/run.h"
#include "launch/commands/sweep.h"
#include "launch/commands/tune.h"

namespace muster {

std::vector<Command> all_commands(const Registry& registry) {
  std::vector<Command> commands{run_command(),         world_command(),    agent_command(),
                                coordinator_command(), keys_command(),     list_command(),
                                show_command(),        sweep_command(),    merge_command(),
                                tune_command(),        reproduce_command()};
  for (const auto& group : {picture_commands(), completion_commands()}) {
    commands.insert(commands.end(), group.begin(), group.end());
  }
  for (Command& command : commands) {
    command.examples = examples_for(command.name);
  }
  for (const DomainSpec& domain : registry.domains) {
    for (const auto declare : domain.commands) {
      commands.push_back(declare());
    }
  }
  return commands;
}

}  // namespace muster
