#include "launch/commands/pictures.h"

namespace muster {

std::vector<Command> picture_commands() { return {}; }

}  // namespace muster
