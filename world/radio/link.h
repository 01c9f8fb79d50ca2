#pragma once

#include <cstdint>
#include <span>

#include "model/radio.h"

namespace muster {

/// One direction between two slots within reach, and the radio's verdict on it in one tick.
struct Link {
  std::uint32_t sender = 0;
  std::uint32_t receiver = 0;
  Fate fate = Fate::kDelivered;

  /// The index of its random streams.
  std::uint64_t number() const { return std::uint64_t{sender} << 32 | receiver; }
  bool operator==(const Link&) const = default;
};

/// Ascending.
using Slots = std::span<const std::uint32_t>;

/// The end that some links share. A list of slots gives their other ends.
struct Hub {
  std::uint32_t slot = 0;
  bool sends = true;

  Link link(std::uint32_t other) const { return sends ? Link{slot, other} : Link{other, slot}; }
};

}  // namespace muster
