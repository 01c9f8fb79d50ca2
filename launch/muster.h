#pragma once

#include "model/scenario/registry.h"

namespace muster {

/// Muster's own domains, policies and radio models, and those of the plugins in $MUSTER_PLUGINS.
/// Throws InputError if a plugin cannot load.
Registry builtin_registry();

/// The `muster` command, on a registry that an outside program may have added to.
/// Its processes are started as `own_program`, if that is given, and else as this executable.
int main(int argc, const char* const* argv, const Registry& registry,
         const std::vector<std::string>& own_program = {});

}  // namespace muster
