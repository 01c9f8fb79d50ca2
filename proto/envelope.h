#pragma once

#include <cstdint>
#include <functional>
#include <string>

// What the protocol's state machines know of the transport.
namespace muster {

/// What the sender's key entitles it to.
enum class Role : std::uint8_t { kAny, kAgent, kCoordinator };

struct Envelope {
  std::string peer;  ///< Where to send a reply. It proves nothing.
  Role role = Role::kAny;
  std::string bytes;
  bool oversized = false;  ///< Whether one of its frames was over the limit.
};

/// Sends without waiting. The message may be lost.
using Send = std::function<void(const std::string& peer, const std::string& bytes)>;

/// Time on a clock of the caller's choosing.
using Seconds = double;

}  // namespace muster
