#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/rows.h"

// Observations, orders and actions are rows of floats whose meaning only the domain knows.
// Messages are bytes whose meaning only the policy knows.
namespace muster {

/// A broadcast that got through. `bytes` is valid during the tick only.
struct Message {
  std::uint32_t sender = 0;
  std::uint32_t sent_at = 0;
  std::string_view bytes;
};

/// What one agent learns in one tick of one trial.
struct Percept {
  std::uint32_t tick = 0;
  std::span<const float> observation;
  float reward = 0;                ///< For the previous tick.
  std::span<const Message> inbox;  ///< In sender order.
};

/// One agent's percepts in the lanes that are still running: row r belongs to lane `lanes[r]`.
/// The coordinator's observation is the world's whole state.
struct Percepts {
  std::uint32_t tick = 0;
  std::span<const std::uint32_t> lanes;  ///< Ascending.
  Rows<float> observations;
  std::vector<float> rewards;
  std::vector<float> orders;  ///< An action for each row, or nothing if no coordinator spoke.
  Rows<Message> inboxes;      ///< A row for each row, or no rows if nothing arrived.

  std::size_t size() const { return lanes.size(); }

  /// Empties it for another tick.
  void restart(std::uint32_t new_tick, std::span<const std::uint32_t> live_lanes) {
    tick = new_tick;
    lanes = live_lanes;
    observations.clear();
    rewards.clear();
    orders.clear();
    inboxes.clear();
  }

  Percept operator[](std::size_t row) const {
    return {tick, observations[row], rewards[row],
            inboxes.empty() ? std::span<const Message>() : inboxes[row]};
  }
};

/// What one agent does in one tick of one trial. The coordinator's action is an action for
/// every agent, in slot order.
struct Reply {
  std::span<float> action;  ///< Starts as zeros.
  std::string& message;     ///< Left empty, nothing is sent.
};

/// One agent's replies, row for row with its percepts.
struct Replies {
  std::vector<float> actions;
  Rows<char> messages;  ///< A row for each row, or no rows if it says nothing.

  void reset(std::size_t floats) {
    actions.assign(floats, 0.0F);
    messages.clear();
  }
};

}  // namespace muster
