// What someone who watches a run may know of its processes, and do to them.
#include <fmt/format.h>

#include <utility>

#include "world/server/server.h"

namespace muster {

std::vector<ProcessState> Server::processes() const {
  std::vector<ProcessState> states;
  states.reserve(players_.size());
  for (std::size_t slot = 0; slot < players_.size(); ++slot) {
    const std::string* host = switchboard_.seating().host_name(slot);
    states.push_back({host != nullptr ? *host : "", switchboard_.pid(slot), state_of(slot)});
  }
  return states;
}

const char* Server::state_of(std::size_t slot) const {
  const Seating& seating = switchboard_.seating();
  if (seating.vacant(slot)) {
    return killed_.contains(slot) ? "killed" : "dead, as planned";
  }
  if (seating.host_name(slot) == nullptr) {
    return "no host";
  }
  if (seating.lost_for(slot, now_)) {
    return "host lost";
  }
  if (seating.stopped(slot)) {
    return "stopped";
  }
  if (players_[slot].starting || switchboard_.pid(slot) == 0) {
    return "starting";
  }
  return players_[slot].lapsed ? "late" : "running";
}

void Server::set_killed(std::size_t slot, bool killed) {
  kill_requests_[slot] = killed;
  if (phase_ == Phase::kRollCall) {
    call_roll();
  }
}

void Server::carry_out_kills() {
  for (const auto& [slot, killed] : std::exchange(kill_requests_, {})) {
    if (killed == killed_.contains(slot) || finished()) {
      continue;
    }
    // Even one who returns before the next tick has lost its minds, and that must show.
    Player& player = players_[slot];
    player = {.owes_miss = player.owes_miss || player.has_minds};
    if (killed) {
      killed_.insert(slot);
      switchboard_.vacate(slot);
    } else {
      killed_.erase(slot);
      switchboard_.renew(slot);
    }
    outside_.log_fault(fmt::format("{} was {} from the live page {}", scenario_.slot_name(slot),
                                   killed ? "killed" : "let back", moment()));
  }
}

}  // namespace muster
