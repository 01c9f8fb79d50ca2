// What the server does when a process dies, misbehaves or keeps it waiting.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/error.h"
#include "proto/convert_bus.h"
#include "proto/endpoint.h"
#include "world/server/server.h"

namespace muster {
namespace {

constexpr std::size_t kFailuresInARow = 3;
constexpr std::size_t kFruitlessRetries = 5;
constexpr std::size_t kMostNamed = 4;
constexpr Seconds kWatchPeriod = 0.2;

}  // namespace

std::string Server::moment() const {
  return batches_.running() ? fmt::format("at tick {}", batches_.current().tick())
                            : "before a batch";
}

void Server::failed(std::size_t slot, const wire::Failure& failure) const {
  // A process that has missed a deadline may be in another batch, or another tick.
  const std::string where =
      players_[slot].expected && phase_ != Phase::kMinds
          ? batches_.current().whereabouts(
                slot, failure.has_lane() ? std::optional(failure.lane()) : std::nullopt)
          : scenario_.slot_name(slot);
  throw_failure(failure, where + " failed: ");
}

void Server::lost(std::size_t slot, const std::string& how) {
  Player& player = players_[slot];
  const std::string news = fmt::format("{} {} {}", scenario_.slot_name(slot), how, moment());
  count_failure(slot, news);
  first_awaited_ = 0;
  const bool had_minds = std::exchange(player.has_minds, false);
  if (!batches_.running()) {
    outside_.log_fault(news + "; starting it again");
  } else if (deadline_) {
    outside_.log_fault(news + "; going on without it until it is back");
    player.owes_miss = player.owes_miss || (had_minds && !player.expected);
    stop_expecting(slot);
  } else if (batches_.fruitless_tries() >= kFruitlessRetries) {
    throw std::runtime_error(
        fmt::format("{}; giving up after {} retries that finished no trial. A run with --out goes "
                    "on with --resume, and fewer --lanes finish trials sooner",
                    news, kFruitlessRetries));
  } else {
    outside_.log_fault(news + "; starting it again, and the unfinished trials with it");
    ++retries_;
    if (outside_.retried) {
      outside_.retried();
    }
    batches_.abandon();
    call_roll();
  }
}

void Server::count_failure(std::size_t slot, const std::string& how) {
  Player& player = players_[slot];
  const std::optional<std::uint32_t> tick = player.has_minds && batches_.running()
                                                ? std::optional(batches_.current().tick())
                                                : std::nullopt;
  player.failures = std::exchange(player.failed_at, tick) == tick ? player.failures + 1 : 1;
  if (player.failures >= kFailuresInARow) {
    throw std::runtime_error(fmt::format("{}, {} times in a row", how, kFailuresInARow));
  }
}

void Server::offended(std::size_t slot, const std::string& how) {
  if (!deadline_) {
    throw PolicyError(fmt::format("{} {}: {}", scenario_.slot_name(slot), moment(), how));
  }
  switchboard_.renew(slot);
  lost(slot, fmt::format("broke the rules ({})", how));
}

void Server::stop_expecting(std::size_t slot) {
  if (std::exchange(players_[slot].expected, false) && phase_ != Phase::kMinds) {
    batches_.current().set_missed(slot);
  }
}

void Server::enforce_deadline() {
  if (!deadline_ || now_ < listening_since_.value_or(now_) + *deadline_) {
    return;
  }
  for (std::size_t slot = first_awaited_; slot < players_.size(); ++slot) {
    Player& player = players_[slot];
    if (!awaits(slot) || (player.starting && !switchboard_.seating().lost_for(slot, now_))) {
      continue;
    }
    outside_.log_fault(fmt::format("{} missed the deadline {}; going on without it",
                                   switchboard_.whereabouts(slot, now_), moment()));
    player.lapsed = true;
    stop_expecting(slot);
  }
}

void Server::watch_the_wait() {
  if (now_ < next_watch_) {
    return;
  }
  next_watch_ = now_ + kWatchPeriod;
  const Seconds rejoin = scenario_.settings.number("rejoin_s");
  std::vector<std::string> named;
  std::size_t awaited = 0;
  for (std::size_t slot = first_awaited_; slot < players_.size(); ++slot) {
    if (!awaits(slot)) {
      continue;
    }
    // The workers of a stopped host go on answering, and then nobody is lost.
    if (!deadline_ && now_ - phase_start_ > rejoin + kReconnectSeconds &&
        switchboard_.seating().lost_for(slot, now_) > rejoin + kReconnectSeconds) {
      throw std::runtime_error(
          fmt::format("gave up on {} after rejoin_s = {}; a run with --out goes on with --resume",
                      switchboard_.whereabouts(slot, now_), rejoin));
    }
    if (++awaited <= kMostNamed && now_ >= next_notice_) {
      named.push_back(switchboard_.whereabouts(slot, now_));
    }
  }
  if (!named.empty()) {
    const std::size_t unnamed = awaited - named.size();
    outside_.log(fmt::format("waiting {} for {}{}", moment(), fmt::join(named, ", "),
                             unnamed > 0 ? fmt::format(" and {} more", unnamed) : ""));
    next_notice_ = now_ + (now_ - phase_start_);
  }
}

}  // namespace muster
