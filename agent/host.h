#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>

#include "proto/bus.pb.h"

namespace muster {

/// The side of the protocol that keeps one machine's workers as the world's roster says. It does
/// no computing, so its status messages tell a slow or stopped worker from a dead one. It is a
/// state machine without sockets, processes or a clock.
class Host {
 public:
  struct Processes {
    std::function<void(const wire::Roster::Seat&)> start;
    /// Returns when the process is dead. It may have ended already.
    std::function<void(std::uint64_t ticket)> kill;
  };

  /// `identity` holds the fields of the status that never change.
  Host(wire::Status identity, Processes processes);

  /// Throws if the world refuses this host.
  void receive(const std::string& bytes);

  void exited(std::uint64_t ticket, const std::string& how);
  void set_stopped(std::uint64_t ticket, bool stopped);
  void leave();

  /// Whether the status has changed since it was last taken.
  bool has_news() const { return has_news_; }
  std::string take_status();

  /// The last roster that was carried out; an empty one before the first.
  const wire::Roster& roster() const { return roster_; }

 private:
  struct Child {
    std::optional<std::string> exit;
    bool stopped = false;
  };

  void carry_out(const wire::Roster& roster);

  wire::Status identity_;
  Processes processes_;
  wire::Roster roster_;
  std::map<std::uint64_t, Child> children_;
  bool has_news_ = true;
};

}  // namespace muster
