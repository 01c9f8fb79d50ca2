#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "model/job.h"
#include "world/server/batches.h"
#include "world/server/switchboard.h"

namespace muster {

struct ProcessState {
  std::string host;
  std::uint32_t pid = 0;
  const char* state = "";  ///< docs/watching.md lists them.
};

/// Runs a job in lock step with worker processes, and decides what a fault does to it. It is a
/// state machine without sockets or a clock, so tests drive it through a fake network.
/// `receive` and `advance` throw when the run cannot go on; the caller then calls `dismiss`.
class Server {
 public:
  Server(const Job& job, std::size_t lanes, Surroundings outside);

  void receive(const Envelope& envelope, Seconds now);
  /// Does what is due, and returns when to call it again if nothing arrives.
  Seconds advance(Seconds now);

  bool finished() const { return batches_.all_done(); }
  std::size_t retries() const { return retries_; }

  /// By slot.
  std::vector<ProcessState> processes() const;
  bool survives_kills() const { return deadline_.has_value(); }
  /// Has a slot's process killed before the next tick, as an unplanned fault, or lets it return.
  void set_killed(std::size_t slot, bool killed);

  /// Tells everyone that the run is over; `error` is empty if it succeeded.
  void dismiss(const std::string& error);
  bool all_left(Seconds now) const { return switchboard_.seating().all_left(now); }

 private:
  /// What the server waits for. A roll call, before each batch and each tick, waits until the
  /// planned kills are done and everyone else is ready.
  enum class Phase : std::uint8_t { kRollCall, kOrders, kRound, kMinds, kDismissed };

  struct Player {
    bool expected = false;   ///< This phase asked it, and its answer still counts.
    bool has_minds = false;  ///< For this batch.
    bool starting = true;    ///< A planned start, for which no deadline runs.
    bool lapsed = false;     ///< It missed a deadline, and is not awaited until it answers.
    bool owes_miss = false;  ///< It lost its minds, which must show as a missed tick.
    std::size_t failures = 0;
    std::optional<std::uint32_t> failed_at;  ///< The tick; nothing if it failed while starting.
  };

  // The tick, in server.cpp.
  void set_clock(Seconds now);
  void enter(Phase phase);
  bool awaits(std::size_t slot) const;
  bool anyone_awaited();
  void next_phase();
  void call_roll();
  void begin_tick();
  void begin_round();
  /// Whether the slot can be asked now. If it should be there and cannot, it misses the tick.
  bool is_ready(std::size_t slot);
  void ask(std::size_t slot);
  void step();
  void ask_for_minds();
  void report_minds();
  void end_tick();
  void answered(std::size_t slot, const wire::Answer& answer);

  // Faults, in server_faults.cpp.
  [[noreturn]] void failed(std::size_t slot, const wire::Failure& failure) const;
  void lost(std::size_t slot, const std::string& how);
  void offended(std::size_t slot, const std::string& how);
  void count_failure(std::size_t slot, const std::string& how);
  void stop_expecting(std::size_t slot);
  void enforce_deadline();
  void watch_the_wait();
  std::string moment() const;

  // The user's own kills, in server_watching.cpp.
  void carry_out_kills();
  const char* state_of(std::size_t slot) const;

  const Job& job_;
  const Scenario& scenario_;
  Surroundings outside_;
  Logger log_once_;                  ///< For what happens alike in every batch.
  std::optional<Seconds> deadline_;  ///< Set under on_fault = "continue".
  Switchboard switchboard_;
  Batches batches_;
  std::vector<Player> players_;
  std::set<std::size_t> killed_;
  std::map<std::size_t, bool> kill_requests_;
  wire::FromWorld request_;
  std::map<std::size_t, std::string> minds_;

  Phase phase_ = Phase::kRollCall;
  std::size_t first_awaited_ = 0;
  Seconds now_ = 0;
  Seconds phase_start_ = 0;
  /// The deadline runs from the first look after the requests have gone out, so that the world's
  /// own computing does not count against those who answer.
  std::optional<Seconds> listening_since_;
  Seconds next_tick_ = 0;
  Seconds next_watch_ = 0;
  Seconds next_notice_ = 0;
  std::size_t retries_ = 0;
};

}  // namespace muster
