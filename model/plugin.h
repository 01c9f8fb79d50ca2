#pragma once

#include "base/version.h"
#include "model/scenario/registry.h"

/// Starts the one function of a plugin: a shared library, named in $MUSTER_PLUGINS, that adds
/// domains, policies or radio models to `registry` in every Muster process, Python's too.
#define MUSTER_PLUGIN(name)                                                              \
  extern "C" const char* muster_built_for() { return muster::muster_version().c_str(); } \
  extern "C" void muster_register(muster::Registry& name)  // NOLINT(bugprone-macro-parentheses)
