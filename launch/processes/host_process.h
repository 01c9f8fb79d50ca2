#pragma once

#include <string>

#include "launch/processes/link.h"
#include "model/scenario/registry.h"
#include "proto/endpoint.h"
#include "proto/keys.h"

namespace muster {

struct HostOptions {
  Endpoint endpoint;
  Keys keys;
  std::string name;
  bool coordinator = false;
  std::size_t capacity = 1;
  /// From `muster run`, if that started this host. The host ends when the link does, and leaves
  /// the run's errors for the launcher to report.
  Link* launcher = nullptr;

  std::string role() const { return coordinator ? "coordinator" : "agent"; }
};

/// Runs workers for a world until its run is over. Throws if that failed, or the world is lost and
/// no launcher would start this host again.
void run_host(const Registry& registry, const HostOptions& options);

}  // namespace muster
