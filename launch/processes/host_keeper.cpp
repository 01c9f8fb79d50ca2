#include "launch/processes/host_keeper.h"

#include <fmt/format.h>
#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "base/files.h"

namespace muster {
namespace {

constexpr Seconds kShortestPause = 0.5;
constexpr Seconds kLongestPause = 8;
constexpr Seconds kShortLife = 2;
constexpr int kMostShortLives = 10;
constexpr int kMostMoves = 5;
constexpr int kSshFailed = 255;

bool login_was_refused(const std::string& ssh_log) {
  return std::ranges::any_of(
      std::array{"Permission denied", "Too many authentication failures", "verification failed"},
      [&](const char* words) { return ssh_log.find(words) != std::string::npos; });
}

}  // namespace

HostKeeper::HostKeeper(HostPlan plan, Keys keys, Seconds now)
    : plan_(std::move(plan)), keys_(std::move(keys)) {
  start(now);
}

void HostKeeper::poll(const Job& job, Seconds now) {
  if (child_->poll() && child_->ended()) {
    restart_at_ = now + pause_after_exit(job, now - started_at_);
  }
  if (child_->ended() && now >= restart_at_) {
    start(now);
  }
}

Seconds HostKeeper::pause_after_exit(const Job& job, Seconds lifetime) {
  const int code = child_->exit_code();
  if (code == 0) {
    return kShortestPause;
  }
  short_lives_ = lifetime < kShortLife ? short_lives_ + 1 : 0;
  const std::string news =
      fmt::format("the host of the {} on {} {}", plan_.coordinator ? "coordinator" : "agents",
                  plan_.name, child_->fate());
  if (code == kSshFailed && plan_.through_ssh) {
    std::string log = read_file(fmt::format("/proc/self/fd/{}", output_->get()));
    log.erase(log.find_last_not_of("\r\n") + 1);
    const std::string cause = log.substr(log.rfind('\n') + 1);
    // Sites ban an address after a few refused logins.
    if (login_was_refused(log)) {
      report_fault(job, "muster", fmt::format("{} ({}); not trying again", news, cause));
      return std::numeric_limits<Seconds>::infinity();
    }
    const Seconds pause = std::min(std::ldexp(kShortestPause, short_lives_), kLongestPause);
    report_fault(job, "muster", fmt::format("{} ({}); trying again in {} s", news, cause, pause));
    return pause;
  }
  // From 128 up are signals. srun exits with 1 both for its task and for a node that has gone.
  if (code < 128 && !plan_.on_any_node.empty() && ++moves_ <= kMostMoves) {
    plan_.command = plan_.on_any_node;
    report_fault(job, "muster", news + "; starting it on any node that is left");
    return kShortestPause;
  }
  if (code < 128 || short_lives_ >= kMostShortLives) {
    throw std::runtime_error(news);
  }
  report_fault(job, "muster", news + "; starting it again");
  return kShortestPause;
}

void HostKeeper::start(Seconds now) {
  started_at_ = now;
  link_.emplace();
  output_.emplace(memfd_create("ssh", MFD_CLOEXEC));
  // A host that is asked to end takes along whatever its workers have started.
  child_.emplace(plan_.command,
                 Child::Options{.input = link_->far_end(),
                                .output = plan_.through_ssh ? output_->get() : STDERR_FILENO,
                                .orphan_signal = SIGTERM});
  link_->close_far_end();
  link_->queue(keys_.to_toml());
  link_->flush();
}

}  // namespace muster
