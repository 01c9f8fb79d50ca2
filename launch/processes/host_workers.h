#pragma once

#include <cstdint>
#include <deque>
#include <list>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "agent/host.h"
#include "launch/processes/forker.h"
#include "launch/processes/group_reaper.h"
#include "launch/processes/host_process.h"

namespace muster {

/// The processes of one host's workers, by ticket. It tells `host` when one ends or stops.
class HostWorkers {
 public:
  HostWorkers(const Registry& registry, const HostOptions& options, Host& host)
      : registry_(registry), options_(options), host_(host) {}

  /// It starts in a later call of `start_some`.
  void add(const wire::Roster::Seat& seat);
  void kill(std::uint64_t ticket);
  /// Returns soon, and says whether to call it again at once.
  bool start_some();
  /// Call it when a child has changed its state.
  void poll();
  bool any_running() const;

 private:
  struct Start {
    Forker::Seat seat;
    Words command;
  };

  void start_together(const Words& command, const std::vector<Forker::Seat>& seats);
  void start_alone(const Start& start);
  void queue_alone(const Words& command, const Forker::Seat& seat);
  void adopt(const Forker& forker);
  void give_up(std::uint64_t ticket, const std::exception& error);
  void list_for_reaper();

  const Registry& registry_;
  const HostOptions& options_;
  Host& host_;
  GroupReaper reaper_;
  std::set<std::uint64_t> starting_;  ///< Those that are still wanted, of the next three.
  std::map<Words, std::vector<Forker::Seat>> together_;  ///< By their command, up to the name.
  std::deque<Start> alone_;
  std::list<Forker> forkers_;
  std::map<std::uint64_t, Child> workers_;
  bool list_is_stale_ = false;
};

}  // namespace muster
