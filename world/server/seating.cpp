#include "world/server/seating.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/limits.h"
#include "base/version.h"

namespace muster {
namespace {

/// Four missed status messages.
constexpr Seconds kSilence = 2;
/// Too short to call a host lost, and too long to vouch for its processes.
constexpr Seconds kDoubt = 0.9;
constexpr std::size_t kMostHosts = 4 * limits::kAgentProcesses;

}  // namespace

Seating::Seating(const Scenario& scenario, const Surroundings& outside)
    : scenario_(scenario),
      outside_(outside),
      world_id_(outside.secret()),
      seats_(scenario.slots()) {}

std::string Seating::objection(const wire::Status& status, Role role) const {
  if (status.version() != muster_version()) {
    return fmt::format("the world runs Muster {}, and {} runs {}", muster_version(), status.name(),
                       status.version());
  }
  if (status.pass() != outside_.pass) {
    return "this run takes only the hosts that its launcher started";
  }
  if (role == (status.coordinator() ? Role::kAgent : Role::kCoordinator)) {
    return "agents and the coordinator must each use their own key";
  }
  if (status.coordinator() && !scenario_.has_coordinator()) {
    return fmt::format("the policy {} has no coordinator", scenario_.settings.text("policy"));
  }
  const auto known = hosts_.find(status.instance());
  if (known == hosts_.end()) {
    return hosts_.size() < kMostHosts ? "" : "too many hosts have joined";
  }
  return known->second.status.coordinator() == status.coordinator() ? "" : "a host keeps its role";
}

std::vector<Seating::Loss> Seating::hear(const std::string& peer, const wire::Status& status,
                                         Seconds now) {
  const auto [place, is_new] = hosts_.try_emplace(status.instance());
  Host& host = place->second;
  host.peer = peer;
  host.heard = now;
  if (std::exchange(host.missed, false)) {
    outside_.log_fault(fmt::format("the host {} is back", status.name()));
  }
  if (!host.status.leaving()) {
    host.status = status;
  }
  host.owed_roster = owes_rosters_ = true;
  std::vector<Loss> losses;
  if (is_new) {
    fill(host, now, losses);
  }
  for (const wire::Status::Exit& exit : status.exits()) {
    const std::optional<std::size_t> slot = slot_of(exit.ticket());
    if (slot && seats_[*slot].host == &host && !verdict_) {
      losses.push_back({*slot, exit.how()});
      renew(*slot);
    }
  }
  return losses;
}

bool Seating::lost(const Host& host, Seconds now) {
  return host.status.leaving() || now - host.heard > kSilence;
}

std::vector<Seating::Loss> Seating::assign(Seconds now) {
  std::vector<Loss> losses;
  if (std::ranges::any_of(seats_, [&](const Seat& seat) {
        return seat.host == nullptr || lost(*seat.host, now);
      })) {
    for (auto& [instance, host] : hosts_) {
      fill(host, now, losses);
    }
    // Under `retry` the server names those that it waits for.
    if (!verdict_ && scenario_.settings.text("on_fault") == "continue") {
      name_lost_hosts(now);
    }
  }
  return losses;
}

void Seating::name_lost_hosts(Seconds now) {
  for (auto& [instance, host] : hosts_) {
    if (!host.slots.empty() && !host.status.leaving() && lost(host, now) &&
        !std::exchange(host.missed, true)) {
      outside_.log_fault(fmt::format(
          "the host {} fell silent; going on without it until it is back", host.status.name()));
    }
  }
}

void Seating::fill(Host& host, Seconds now, std::vector<Loss>& losses) {
  if (verdict_ || lost(host, now)) {
    return;
  }
  const std::size_t first = host.status.coordinator() ? scenario_.agents : 0;
  const std::size_t end = host.status.coordinator() ? seats_.size() : scenario_.agents;
  for (std::size_t slot = first; slot < end && host.slots.size() < host.status.capacity(); ++slot) {
    Seat& seat = seats_[slot];
    if (seat.host != nullptr) {
      if (!lost(*seat.host, now)) {
        continue;
      }
      std::erase(seat.host->slots, slot);
      revise(*seat.host);
      if (!seat.vacant) {
        losses.push_back({slot, fmt::format("was lost with its host {}, and moves to {}",
                                            seat.host->status.name(), host.status.name())});
      }
    }
    seat.host = &host;
    host.slots.push_back(slot);
    issue(slot, seat.vacant ? 0 : outside_.secret());
  }
}

void Seating::renew(std::size_t slot) {
  seats_[slot].vacant = false;
  issue(slot, outside_.secret());
}

void Seating::vacate(std::size_t slot) {
  seats_[slot].vacant = true;
  issue(slot, 0);
}

void Seating::issue(std::size_t slot, std::uint64_t ticket) {
  Seat& seat = seats_[slot];
  slot_by_ticket_.erase(std::exchange(seat.ticket, ticket));
  if (ticket != 0) {
    slot_by_ticket_[ticket] = slot;
  }
  if (seat.host != nullptr) {
    revise(*seat.host);
  }
}

void Seating::revise(Host& host) {
  ++host.revision;
  host.owed_roster = owes_rosters_ = true;
}

bool Seating::up_to_date(const Host& host) const {
  return host.status.world() == world_id_ && host.status.revision() == host.revision;
}

bool Seating::settled(std::size_t slot) const {
  return seats_[slot].host == nullptr || up_to_date(*seats_[slot].host);
}

std::optional<std::size_t> Seating::slot_of(std::uint64_t ticket) const {
  const auto found = slot_by_ticket_.find(ticket);
  return found == slot_by_ticket_.end() ? std::nullopt : std::optional(found->second);
}

std::optional<Seconds> Seating::lost_for(std::size_t slot, Seconds now) const {
  const Host* host = seats_[slot].host;
  return host != nullptr && lost(*host, now) ? std::optional(now - host->heard) : std::nullopt;
}

const std::string* Seating::host_name(std::size_t slot) const {
  return seats_[slot].host == nullptr ? nullptr : &seats_[slot].host->status.name();
}

bool Seating::stopped(std::size_t slot) const {
  const Host* host = seats_[slot].host;
  return host != nullptr && std::ranges::count(host->status.stopped(), seats_[slot].ticket) > 0;
}

std::string Seating::whereabouts(std::size_t slot, std::uint32_t pid, Seconds now) const {
  const Host* host = seats_[slot].host;
  if (host == nullptr) {
    return fmt::format("no `muster {}` has joined for it",
                       scenario_.is_coordinator(slot) ? "coordinator" : "agent");
  }
  if (host->status.leaving() || now - host->heard > kDoubt) {
    return fmt::format("its host {} {} {:.0f} s ago", host->status.name(),
                       host->status.leaving() ? "left" : "fell silent", now - host->heard);
  }
  const std::string process = pid == 0 ? "its process" : fmt::format("process {}", pid);
  return fmt::format("{} on {} is {}", process, host->status.name(),
                     stopped(slot) ? "stopped" : "alive");
}

wire::Roster Seating::roster_for(const Host& host) const {
  wire::Roster roster;
  roster.set_world(world_id_);
  roster.set_revision(host.revision);
  roster.set_unchanged(up_to_date(host));
  if (roster.unchanged()) {
    return roster;
  }
  roster.set_domain(scenario_.domain.name);
  roster.set_rejoin_s(scenario_.settings.number("rejoin_s"));
  roster.set_finished(verdict_.has_value());
  roster.set_error(verdict_.value_or(""));
  for (const std::size_t slot : host.slots) {
    if (seats_[slot].vacant) {
      continue;
    }
    wire::Roster::Seat& seat = *roster.add_seats();
    seat.set_ticket(seats_[slot].ticket);
    seat.set_name(scenario_.slot_name(slot));
    seat.set_policy(scenario_.policy_of(slot).name);
    const std::vector<std::string> command = scenario_.command_of(slot);
    seat.mutable_command()->Add(command.begin(), command.end());
  }
  return roster;
}

void Seating::publish() {
  if (!std::exchange(owes_rosters_, false)) {
    return;
  }
  for (auto& [instance, host] : hosts_) {
    if (std::exchange(host.owed_roster, false)) {
      wire::FromWorld frame;
      *frame.mutable_roster() = roster_for(host);
      outside_.send(host.peer, frame.SerializeAsString());
    }
  }
}

void Seating::dismiss(const std::string& error) {
  verdict_ = error;
  for (auto& [instance, host] : hosts_) {
    revise(host);
  }
}

bool Seating::all_left(Seconds now) const {
  return std::ranges::all_of(hosts_, [&](const auto& entry) { return lost(entry.second, now); });
}

}  // namespace muster
