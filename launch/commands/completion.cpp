#include "launch/commands/completion.h"

namespace muster {

std::vector<Command> completion_commands() { return {}; }

}  // namespace muster
