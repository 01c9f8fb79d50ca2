#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "model/scenario/registry.h"
#include "proto/endpoint.h"
#include "proto/keys.h"

namespace muster {

/// How a host tells a worker where to connect and who it is. Keys stay off the command line.
std::map<std::string, std::string> worker_environment(const Endpoint& endpoint, const Keys& keys,
                                                      std::uint64_t ticket,
                                                      const std::string& name);

/// Plays the slot that this process's environment names, until the world stops it.
void run_worker(const Registry& registry);

}  // namespace muster
