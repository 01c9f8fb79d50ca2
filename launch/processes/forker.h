#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "launch/processes/child.h"
#include "launch/processes/link.h"

namespace muster {

/// Starts several workers of one program for the price of one. The host has threads and knows every
/// ticket, so it cannot fork them itself. It starts the program once, as a forker, which forks the
/// workers and exits. The host then adopts them, and they are its children like any other.
class Forker {
 public:
  /// So that the list of seats fits into the link, and the host never waits.
  static constexpr std::size_t kMostSeats = 1024;

  struct Seat {
    std::uint64_t ticket = 0;
    std::string name;
    pid_t pid = 0;  ///< Stays 0 if it was not forked.
  };

  /// A worker's command is `command` and its name. Throws if the program cannot start.
  Forker(const Words& command, std::map<std::string, std::string> environment,
         std::vector<Seat> seats);

  /// Whether it has ended. The workers are then our children, and go on when this is destroyed.
  bool poll();

  const Words& command() const { return command_; }
  const std::vector<Seat>& seats() const { return seats_; }

 private:
  Words command_;
  std::vector<Seat> seats_;
  Link link_;
  std::optional<Child> child_;
};

/// Has this process adopt its orphaned descendants, or no longer. False if the system refuses.
bool adopt_orphans(bool adopt);

/// Whether a `Forker` started this process.
bool is_forker();

/// The forker's side. It returns only in the workers, with the variables that it has set in each.
std::map<std::string, std::string> fork_workers(const std::function<pid_t()>& fork);

}  // namespace muster
