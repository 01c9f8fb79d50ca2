#include "launch/commands/experiments.h"

#include "launch/commands/reproduce.h"
#include "launch/commands/sweep.h"
#include "launch/commands/tune.h"
#include "launch/fire/facts.h"

namespace muster {

std::vector<Command> experiment_commands() {
  return {sweep_command(), merge_command(), tune_command(),
          reproduce_command(fire::fact_finders())};
}

}  // namespace muster
