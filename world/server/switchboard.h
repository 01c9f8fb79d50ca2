#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "world/server/line.h"
#include "world/server/seating.h"

namespace muster {

/// Turns frames from anybody into events about slots: it checks who is speaking, welcomes new
/// workers, and lets nothing through that is repeated, stale or from an earlier process.
class Switchboard {
 public:
  struct Listener {
    /// A slot's open request, which may be its welcome, has been answered.
    std::function<void(std::size_t slot, const wire::Answer&)> answered;
    /// A slot's process reports an error, which ends the run.
    std::function<void(std::size_t slot, const wire::Failure&)> failed;
    /// A slot's process is gone, and another has been asked for.
    std::function<void(std::size_t slot, const std::string& how)> lost;
    /// A slot's process broke the protocol.
    std::function<void(std::size_t slot, const std::string& how)> offended;
  };

  Switchboard(const Scenario& scenario, const Surroundings& outside, Listener listener);

  /// Throws InputError if a worker lacks what the scenario needs.
  void receive(const Envelope& envelope, Seconds now);
  /// Moves the slots of lost hosts, and sends the rosters that are due.
  void advance(Seconds now);
  /// The repeats that piled up while the world was not listening are no flood.
  void expect_backlog(Seconds now);

  void ask(std::size_t slot, wire::FromWorld& request) { lines_[slot].ask(request, outside_.send); }
  bool idle(std::size_t slot) const { return lines_[slot].idle(); }
  /// Whether the slot's process has asked for the rounds before the last.
  bool talks(std::size_t slot) const { return talks_[slot]; }
  /// 0 until the slot's process has said hello.
  std::uint32_t pid(std::size_t slot) const { return lines_[slot].pid(); }
  void renew(std::size_t slot);
  void vacate(std::size_t slot);
  const Seating& seating() const { return seating_; }
  std::string whereabouts(std::size_t slot, Seconds now) const;

  /// Tells everyone that the run is over; `error` is empty if it succeeded.
  void dismiss(const std::string& error);

 private:
  std::string objection(const Envelope& envelope);
  void hear_host(const Envelope& envelope, Seconds now);
  void hear_worker(std::size_t slot, const Envelope& envelope, Seconds now);
  void welcome(std::size_t slot);
  void note_abilities(std::size_t slot, const wire::Answer& answer);
  void refuse(const std::string& peer, const std::string& reason);
  void offend(std::size_t slot, const std::string& how);
  void report(const std::vector<Seating::Loss>& losses);

  const Scenario& scenario_;
  const Surroundings& outside_;
  Logger complain_;
  Listener listener_;
  Seating seating_;
  std::vector<Line> lines_;
  std::vector<bool> talks_;
  wire::ToWorld frame_;
  wire::FromWorld welcome_;
  Seconds next_assignment_ = 0;
  Seconds backlog_until_ = 0;
  bool dismissed_ = false;
};

}  // namespace muster
