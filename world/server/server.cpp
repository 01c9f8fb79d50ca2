#include "world/server/server.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"

namespace muster {
namespace {

constexpr Seconds kLongestNap = 0.25;
/// A longer gap means that the world was stopped, or too busy to listen.
constexpr Seconds kLongestGap = 3 * kLongestNap;
constexpr Seconds kQuietWait = 2;
constexpr int kPhasesPerTick = 3;

std::optional<Seconds> deadline_of(const Settings& settings) {
  return settings.text("on_fault") == "continue"
             ? std::optional(settings.number("deadline_ms") / 1000)
             : std::nullopt;
}

}  // namespace

Server::Server(const Job& job, std::size_t lanes, Surroundings outside)
    : job_(job),
      scenario_(job.scenario),
      outside_(std::move(outside)),
      log_once_(without_repeats(outside_.log)),
      deadline_(deadline_of(scenario_.settings)),
      switchboard_(scenario_, outside_,
                   {.answered = std::bind_front(&Server::answered, this),
                    .failed = std::bind_front(&Server::failed, this),
                    .lost = std::bind_front(&Server::lost, this),
                    .offended = std::bind_front(&Server::offended, this)}),
      batches_(job, lanes),
      players_(scenario_.slots()) {
  enter(Phase::kRollCall);
}

void Server::receive(const Envelope& envelope, Seconds now) {
  set_clock(now);
  switchboard_.receive(envelope, now);
}

Seconds Server::advance(Seconds now) {
  set_clock(now);
  listening_since_ = listening_since_.value_or(now);
  const auto active = [&] { return phase_ != Phase::kDismissed && !finished(); };
  const auto due = [&] {
    const Seconds held_until = outside_.next_tick ? outside_.next_tick() : 0;
    return phase_ == Phase::kRollCall ? std::max(next_tick_, held_until) : now;
  };
  if (active() && anyone_awaited()) {
    enforce_deadline();
    watch_the_wait();
  }
  // With everyone absent, ticks need no answers. Stopping after one lets frames in between them.
  for (int phase = 0; phase < kPhasesPerTick && active() && !anyone_awaited() && due() <= now;
       ++phase) {
    next_phase();
  }
  switchboard_.advance(now);
  Seconds wake = now + kLongestNap;
  if (active() && !anyone_awaited()) {
    wake = std::min(wake, due());
  } else if (deadline_ && !listening_since_) {
    wake = now;
  } else if (deadline_ && *listening_since_ + *deadline_ > now) {
    wake = std::min(wake, *listening_since_ + *deadline_);
  }
  return wake;
}

void Server::dismiss(const std::string& error) {
  enter(Phase::kDismissed);
  switchboard_.dismiss(error);
}

void Server::set_clock(Seconds now) {
  if (now - std::exchange(now_, now) > kLongestGap) {
    listening_since_.reset();
    switchboard_.expect_backlog(now);
  }
}

void Server::enter(Phase phase) {
  phase_ = phase;
  phase_start_ = now_;
  listening_since_.reset();
  next_notice_ = now_ + kQuietWait;
  first_awaited_ = 0;
  for (Player& player : players_) {
    player.expected = false;
  }
}

bool Server::awaits(std::size_t slot) const {
  const Player& player = players_[slot];
  if (phase_ != Phase::kRollCall) {
    return player.expected;
  }
  const Seating& seating = switchboard_.seating();
  return !player.lapsed &&
         !(seating.vacant(slot) ? seating.settled(slot) : switchboard_.idle(slot));
}

bool Server::anyone_awaited() {
  while (first_awaited_ < players_.size() && !awaits(first_awaited_)) {
    ++first_awaited_;
  }
  return first_awaited_ < players_.size();
}

void Server::next_phase() {
  if (phase_ == Phase::kRollCall && !batches_.running()) {
    batches_.start();
    for (Player& player : players_) {
      player.has_minds = player.owes_miss = false;
    }
    call_roll();
  } else if (phase_ == Phase::kRollCall) {
    begin_tick();
  } else if (phase_ == Phase::kOrders) {
    batches_.current().observe();
    begin_round();
  } else if (phase_ == Phase::kRound && batches_.current().talking()) {
    batches_.current().exchange();
    begin_round();
  } else if (phase_ == Phase::kRound) {
    step();
  } else {
    report_minds();
  }
}

void Server::call_roll() {
  enter(Phase::kRollCall);
  carry_out_kills();
  for (const FaultPlan::Kill& kill : scenario_.faults.kills) {
    const bool dead =
        batches_.running() && scenario_.faults.dead(kill.slot, batches_.current().tick());
    if (dead == switchboard_.seating().vacant(kill.slot) || killed_.contains(kill.slot) ||
        finished()) {
      continue;
    }
    Player& player = players_[kill.slot];
    player = {.failures = player.failures, .failed_at = player.failed_at};
    if (dead) {
      switchboard_.vacate(kill.slot);
    } else {
      switchboard_.renew(kill.slot);
    }
    log_once_(fmt::format("{} {} {}, as planned", dead ? "killing" : "restarting",
                          scenario_.slot_name(kill.slot), moment()));
  }
}

void Server::begin_tick() {
  next_tick_ = job_.pace_hz > 0 ? now_ + 1 / job_.pace_hz : 0;
  enter(Phase::kOrders);
  for (std::size_t slot = 0; slot < players_.size(); ++slot) {
    batches_.current().set_talks(slot, switchboard_.talks(slot));
  }
  if (scenario_.central && is_ready(scenario_.agents)) {
    batches_.current().survey();
    ask(scenario_.agents);
  }
}

void Server::begin_round() {
  enter(Phase::kRound);
  for (std::size_t slot = 0; slot < scenario_.radio_slots(); ++slot) {
    if (is_ready(slot) && batches_.current().asks(slot)) {
      ask(slot);
    }
  }
}

bool Server::is_ready(std::size_t slot) {
  if (batches_.current().absence(slot) == Absence::kPlanned) {
    return false;
  }
  if (std::exchange(players_[slot].owes_miss, false) || !switchboard_.idle(slot)) {
    batches_.current().set_missed(slot);
    return false;
  }
  return true;
}

void Server::ask(std::size_t slot) {
  Player& player = players_[slot];
  wire::Tick& tick = *request_.mutable_tick();
  batches_.current().write_percepts(slot, tick);
  if (!std::exchange(player.has_minds, true)) {
    batches_.current().write_mind_keys(slot, tick);
  }
  player.expected = true;
  switchboard_.ask(slot, request_);
}

void Server::step() {
  batches_.current().step();
  if (batches_.wants_minds()) {
    ask_for_minds();
  } else {
    end_tick();
  }
}

void Server::ask_for_minds() {
  enter(Phase::kMinds);
  minds_.clear();
  request_.mutable_save();
  for (std::size_t slot = 0; slot < players_.size(); ++slot) {
    if (scenario_.runs_main_policy(slot) && players_[slot].has_minds && switchboard_.idle(slot) &&
        !batches_.current().crashed_in_first_lane(slot)) {
      players_[slot].expected = true;
      switchboard_.ask(slot, request_);
    }
  }
}

void Server::report_minds() {
  job_.sinks.learned(scenario_.saved_policy(std::move(minds_)));
  end_tick();
}

void Server::end_tick() {
  batches_.commit();
  call_roll();
}

void Server::answered(std::size_t slot, const wire::Answer& answer) {
  Player& player = players_[slot];
  const bool replaced =
      deadline_ && answer.sequence() == Line::kWelcomeSequence && !player.starting;
  if (std::exchange(player.lapsed, false) || replaced) {
    outside_.log_fault(fmt::format("{} is back {}", scenario_.slot_name(slot), moment()));
  }
  player.starting = false;
  const bool counts = player.expected;
  if (!player.failed_at || (counts && batches_.current().tick() > *player.failed_at)) {
    player.failures = 0;
  }
  if (counts && phase_ == Phase::kMinds) {
    minds_[slot] = answer.memory();
  } else if (counts) {
    try {
      batches_.current().take_replies(slot, answer);
    } catch (const PolicyError& error) {
      if (!deadline_) {
        throw;
      }
      offended(slot, error.what());
    }
  }
  player.expected = false;
}

}  // namespace muster
