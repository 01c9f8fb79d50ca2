#pragma once

#include "model/registry.h"

namespace muster {

/// Muster's own domains, policies and radio models.
Registry builtin_registry();

/// The `muster` command, on a registry that an outside program may have added to.
int main(int argc, const char* const* argv, const Registry& registry);

}  // namespace muster
