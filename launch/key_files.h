#pragma once

#include <filesystem>
#include <string>

#include "proto/endpoint.h"
#include "proto/keys.h"

namespace muster {

/// Writes world.key, agent.key and coordinator.key, for their owner's eyes only. Throws InputError
/// rather than replace a key.
void write_key_files(const std::filesystem::path& folder);

/// The keys of `party` ("world", "agent" or "coordinator") in `folder`. With no folder, an
/// endpoint on this machine gets the user's personal keys, which are made at their first use.
Keys keys_for_endpoint(const std::string& folder, const std::string& party,
                       const Endpoint& endpoint);

}  // namespace muster
