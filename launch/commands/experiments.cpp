#include "launch/commands/experiments.h"

namespace muster {

std::vector<Command> experiment_commands() { return {}; }

}  // namespace muster
