#pragma once

#include <cstdint>
#include <span>

#include "base/rows.h"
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

/// Adds a row that holds one end of each link that nothing hinders.
inline void push_clear(std::span<const Link> links, std::uint32_t Link::* end,
                       Rows<std::uint32_t>& rows) {
  std::size_t size = rows.items.size();
  rows.items.resize(size + links.size());
  // Each end is written and only the clear ones are kept: losses make a branch unpredictable.
  for (const Link& link : links) {
    rows.items[size] = link.*end;
    size += link.fate == Fate::kDelivered ? 1 : 0;
  }
  rows.items.resize(size);
  rows.close_row();
}

}  // namespace muster
