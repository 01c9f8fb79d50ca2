#include "launch/processes/host_workers.h"

#include <fmt/format.h>

#include <algorithm>
#include <system_error>
#include <utility>

#include "launch/processes/own_program.h"
#include "launch/processes/worker_process.h"

namespace muster {
namespace {

/// Few enough that the status messages keep flowing while thousands start.
constexpr std::size_t kStartsPerTurn = 16;

}  // namespace

void HostWorkers::add(const wire::Roster::Seat& seat) {
  starting_.insert(seat.ticket());
  const Forker::Seat own{.ticket = seat.ticket(), .name = seat.name()};
  if (!seat.command().empty()) {
    alone_.push_back({own, {seat.command().begin(), seat.command().end()}});
    return;
  }
  try {
    const PolicySpec policy = registry_.policy(host_.roster().domain(), seat.policy());
    const Words command =
        (policy.program ? policy.program() : own_program()) + Words{options_.role(), "--worker"};
    std::vector<Forker::Seat>& seats = together_[command];
    seats.push_back(own);
    if (seats.size() == Forker::kMostSeats) {
      start_together(command, std::exchange(seats, {}));
    }
  } catch (const std::exception& error) {
    give_up(seat.ticket(), error);
  }
}

void HostWorkers::kill(std::uint64_t ticket) {
  starting_.erase(ticket);
  workers_.erase(ticket);
  list_is_stale_ = true;
}

bool HostWorkers::start_some() {
  for (const auto& [command, seats] : std::exchange(together_, {})) {
    start_together(command, seats);
  }
  for (std::size_t count = 0; count < kStartsPerTurn && !alone_.empty(); ++count) {
    start_alone(alone_.front());
    alone_.pop_front();
  }
  list_for_reaper();
  return !alone_.empty();
}

void HostWorkers::start_together(const Words& command, const std::vector<Forker::Seat>& seats) {
  if (seats.size() > 1 && adopt_orphans(true)) {
    auto environment = worker_environment(options_.endpoint, options_.keys, 0, "");
    environment["MUSTER_DOMAIN"] = host_.roster().domain();
    try {
      forkers_.emplace_back(command, std::move(environment), seats);
      return;
    } catch (const std::system_error&) {
      adopt_orphans(!forkers_.empty());  // Each start of its own will name the cause.
    }
  }
  for (const Forker::Seat& seat : seats) {
    queue_alone(command, seat);
  }
}

void HostWorkers::queue_alone(const Words& command, const Forker::Seat& seat) {
  alone_.push_back({seat, command + Words{seat.name}});
}

void HostWorkers::start_alone(const Start& start) {
  const auto& [ticket, name, pid] = start.seat;
  if (starting_.erase(ticket) == 0) {
    return;
  }
  try {
    workers_.try_emplace(ticket, start.command,
                         Child::Options{.environment = worker_environment(
                                            options_.endpoint, options_.keys, ticket, name)});
    list_is_stale_ = true;
  } catch (const std::exception& error) {
    give_up(ticket, error);
  }
}

void HostWorkers::give_up(std::uint64_t ticket, const std::exception& error) {
  starting_.erase(ticket);
  host_.exited(ticket, fmt::format("did not start on {} ({})", options_.name, error.what()));
}

void HostWorkers::adopt(const Forker& forker) {
  for (const Forker::Seat& seat : forker.seats()) {
    if (seat.pid == 0) {
      queue_alone(forker.command(), seat);
      continue;
    }
    workers_.try_emplace(seat.ticket, seat.pid);
    if (!starting_.contains(seat.ticket)) {
      kill(seat.ticket);
    }
    starting_.erase(seat.ticket);
  }
  list_is_stale_ = true;
  list_for_reaper();
}

void HostWorkers::poll() {
  for (auto forker = forkers_.begin(); forker != forkers_.end();) {
    if (!forker->poll()) {
      ++forker;
      continue;
    }
    adopt(*forker);
    forker = forkers_.erase(forker);
    // Nobody here would wait for what the workers leave behind.
    adopt_orphans(!forkers_.empty());
  }
  for (auto& [ticket, worker] : workers_) {
    if (!worker.poll()) {
      continue;
    }
    if (worker.ended()) {
      host_.exited(ticket, worker.fate());
      list_is_stale_ = true;
    } else {
      host_.set_stopped(ticket, worker.stopped());
    }
  }
  list_for_reaper();
}

bool HostWorkers::any_running() const {
  return std::ranges::any_of(
      workers_, [](const auto& entry) { return !entry.second.ended() && !entry.second.stopped(); });
}

void HostWorkers::list_for_reaper() {
  if (!std::exchange(list_is_stale_, false)) {
    return;
  }
  std::vector<pid_t> groups;
  for (const auto& [ticket, worker] : workers_) {
    if (!worker.ended()) {
      groups.push_back(worker.pid());
    }
  }
  reaper_.watch(groups);
}

}  // namespace muster
