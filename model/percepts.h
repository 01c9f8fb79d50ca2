#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/rows.h"
#include "model/point.h"

// Observations, orders and actions are rows of floats whose meaning only the domain knows.
// Messages are bytes whose meaning only the policy knows.
namespace muster {

/// The addressee of a broadcast.
constexpr std::uint32_t kEveryone = std::numeric_limits<std::uint32_t>::max();

/// A message that got through. `bytes` is valid during the call only.
struct Message {
  std::uint32_t sender = 0;
  std::uint32_t sent_at = 0;
  std::string_view bytes;
  bool addressed = false;  ///< Whether it was sent to this receiver alone.
};

/// What one agent learns in one round of one trial. Only `round` and `inbox` change within a tick.
struct Percept {
  std::uint32_t tick = 0;
  std::span<const float> observation;
  float reward = 0;  ///< For the previous tick.
  /// What has arrived since the last call: by round, then by sender, a broadcast first.
  std::span<const Message> inbox;
  std::uint32_t round = 0;  ///< From 0. `act` is round `radio.rounds` - 1.
};

/// One agent's percepts in the lanes that are still running: row r belongs to lane `lanes[r]`.
/// A central policy observes the world's whole state, and a coordinator on the radio nothing.
struct Percepts {
  std::uint32_t tick = 0;
  std::span<const std::uint32_t> lanes;  ///< Ascending.
  Rows<float> observations;
  std::vector<float> rewards;
  std::vector<float> orders;  ///< An action for each row, or nothing if no coordinator spoke.
  Rows<Message> inboxes;      ///< A row for each row, or no rows if nothing arrived.
  std::uint32_t round = 0;
  std::uint32_t watched = 0;  ///< Notes and marks count in this many rows, from the first.
  /// The rows in which this slot has crashed, ascending. A policy is not shown them.
  std::vector<std::uint32_t> crashed;
  /// The rows whose `orders` are void, as the coordinator has crashed there; ascending.
  std::vector<std::uint32_t> unordered;

  std::size_t size() const { return lanes.size(); }

  /// Empties it for another tick.
  void restart(std::uint32_t new_tick, std::span<const std::uint32_t> live_lanes) {
    tick = new_tick;
    lanes = live_lanes;
    observations.clear();
    rewards.clear();
    orders.clear();
    inboxes.clear();
    crashed.clear();
    unordered.clear();
  }

  Percept operator[](std::size_t row) const {
    return {tick, observations[row], rewards[row],
            inboxes.empty() ? std::span<const Message>() : inboxes[row], round};
  }
};

struct AddressedMessage {
  std::uint32_t row = 0;
  std::uint32_t to = 0;
  std::string bytes;
};

struct LoggedValue {
  std::uint32_t row = 0;
  std::string name;
  double value = 0;
};

/// A text for the replay. One with a place is a mark.
struct Note {
  std::uint32_t row = 0;
  std::string text;
  std::optional<Point> place;
};

/// One agent's replies, row for row with its percepts.
struct Replies {
  std::vector<float> actions;
  Rows<char> messages;  ///< A broadcast for each row, or no rows if there are none.
  std::vector<AddressedMessage> addressed;
  std::vector<LoggedValue> logs;
  std::vector<Note> notes;

  void reset(std::size_t floats) {
    actions.assign(floats, 0.0F);
    messages.clear();
    addressed.clear();
    logs.clear();
    notes.clear();
  }
};

/// What one agent does in one round of one trial. A central policy's action is an action for
/// every agent, in slot order.
class Reply {
 public:
  Reply(std::span<float> own_action, std::string& broadcast, Replies& replies, std::uint32_t row,
        bool watched)
      : action(own_action), message(broadcast), replies_(replies), row_(row), watched_(watched) {}

  std::span<float> action;  ///< Starts as zeros. Empty in `talk`.
  std::string& message;     ///< The broadcast. Left empty, nothing is sent.

  /// Sends to one other slot, at most once in a round.
  void send(std::string_view bytes, std::size_t to) const {
    replies_.addressed.push_back({row_, static_cast<std::uint32_t>(to), std::string(bytes)});
  }
  /// Adds to the trial's column `log.NAME`, the mean of all that the team logs under the name.
  void log(std::string_view name, double value) const {
    replies_.logs.push_back({row_, std::string(name), value});
  }

  /// Whether anyone will see notes and marks. Ask before composing a text, and let nothing else
  /// depend on it.
  bool watched() const { return watched_; }
  void note(std::string_view text) const {
    if (watched_) {
      replies_.notes.push_back({row_, std::string(text), std::nullopt});
    }
  }
  void mark(double x, double y, std::string_view label = {}) const {
    if (watched_) {
      replies_.notes.push_back({row_, std::string(label), Point{x, y}});
    }
  }

 private:
  Replies& replies_;
  std::uint32_t row_;
  bool watched_;
};

}  // namespace muster
