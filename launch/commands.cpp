#include "launch/commands.h"

#include "launch/commands/catalogue.h"
#include "launch/commands/completion.h"
#include "launch/commands/experiments.h"
#include "launch/commands/parties.h"
#include "launch/commands/pictures.h"
#include "launch/commands/run.h"

namespace muster {

std::vector<Command> all_commands(const Registry& registry) {
  std::vector<Command> commands{run_command(),         world_command(), agent_command(),
                                coordinator_command(), keys_command(),  list_command(),
                                show_command()};
  for (const auto& group :
       {experiment_commands(registry), picture_commands(), completion_commands()}) {
    commands.insert(commands.end(), group.begin(), group.end());
  }
  for (const DomainSpec& domain : registry.domains) {
    for (const auto declare : domain.commands) {
      commands.push_back(declare());
    }
  }
  return commands;
}

}  // namespace muster
