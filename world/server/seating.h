#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "base/log.h"
#include "model/scenario/scenario.h"
#include "proto/bus.pb.h"
#include "proto/envelope.h"

namespace muster {

/// Everything outside that the world's side of the protocol touches.
struct Surroundings {
  Send send;
  Logger log;
  Logger log_fault;                       ///< For what no plan foresaw, and its end.
  std::function<std::uint64_t()> secret;  ///< A number that nobody can guess, and not 0.
  std::function<void()> retried;          ///< Optional.
  std::function<Seconds()> next_tick;     ///< Optional. No tick starts earlier.
  std::uint64_t pass = 0;                 ///< What a host must know to join.
};

/// Which host runs each slot, and which process may speak for it. Each new process gets a new
/// secret ticket, so nothing that an earlier one sent can be taken for its successor's.
class Seating {
 public:
  /// A slot whose process is gone. Its successor has been asked for.
  struct Loss {
    std::size_t slot;
    std::string how;
  };

  Seating(const Scenario& scenario, const Surroundings& outside);

  /// Why the host may not join; empty if it may.
  std::string objection(const wire::Status& status, Role role) const;
  std::vector<Loss> hear(const std::string& peer, const wire::Status& status, Seconds now);
  /// Gives the slots that have no live host to hosts with room. A live one is never evicted.
  std::vector<Loss> assign(Seconds now);
  /// Sends each host its roster, if that has changed or the host has asked.
  void publish();

  /// Asks for a new process in the slot. The host kills the old one.
  void renew(std::size_t slot);
  /// Has the slot's process killed, with no successor until `renew`.
  void vacate(std::size_t slot);
  bool vacant(std::size_t slot) const { return seats_[slot].vacant; }
  /// Whether the slot's host has carried out all that it was told.
  bool settled(std::size_t slot) const;

  std::optional<std::size_t> slot_of(std::uint64_t ticket) const;
  /// For how long the slot's host has been silent, if that is long enough to call it lost.
  std::optional<Seconds> lost_for(std::size_t slot, Seconds now) const;
  /// Null if the slot has no host.
  const std::string* host_name(std::size_t slot) const;
  bool stopped(std::size_t slot) const;
  /// What is known of why the slot does not answer.
  std::string whereabouts(std::size_t slot, std::uint32_t pid, Seconds now) const;

  void dismiss(const std::string& error);
  bool all_left(Seconds now) const;

 private:
  struct Host {
    std::string peer;
    wire::Status status;
    Seconds heard = 0;
    std::vector<std::size_t> slots;
    std::uint64_t revision = 1;
    bool owed_roster = false;
    bool missed = false;  ///< The log has told of its silence.
  };
  struct Seat {
    Host* host = nullptr;
    std::uint64_t ticket = 0;
    bool vacant = false;
  };

  static bool lost(const Host& host, Seconds now);
  bool up_to_date(const Host& host) const;
  void fill(Host& host, Seconds now, std::vector<Loss>& losses);
  void name_lost_hosts(Seconds now);
  void issue(std::size_t slot, std::uint64_t ticket);
  void revise(Host& host);
  wire::Roster roster_for(const Host& host) const;

  const Scenario& scenario_;
  const Surroundings& outside_;
  std::uint64_t world_id_;
  std::map<std::uint64_t, Host> hosts_;
  std::vector<Seat> seats_;
  std::unordered_map<std::uint64_t, std::size_t> slot_by_ticket_;
  bool owes_rosters_ = false;
  std::optional<std::string> verdict_;
};

}  // namespace muster
