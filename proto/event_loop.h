#pragma once

#include <memory>

#include "proto/envelope.h"

namespace boost::asio {
class io_context;
}

namespace muster {

/// Waits on descriptors, signals and time with Boost.Asio. While it lives, SIGINT, SIGTERM and
/// SIGHUP set `interrupted` instead of ending the process, and SIGCHLD ends a wait.
class EventLoop {
 public:
  EventLoop();
  ~EventLoop();

  /// The descriptor stays the caller's.
  void watch(int descriptor);
  void forget(int descriptor);

  /// Returns when a watched descriptor is readable, a signal has come, or at `until`.
  void wait(Seconds until);

  /// For sockets and timers of the caller's own. Their handlers run within `wait`, and end it.
  boost::asio::io_context& context();

  bool interrupted() const;
  /// Whether a child has changed its state since the last call.
  bool take_child_signal();

  /// Time since the loop began. A leap counts as a second, so that a process which was stopped
  /// does not wake to find that all its peers have timed out.
  Seconds now();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace muster
