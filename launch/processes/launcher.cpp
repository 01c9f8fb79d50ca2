#include "launch/processes/launcher.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <list>

#include "base/files.h"
#include "launch/processes/world_process.h"
#include "world/server/serve.h"

namespace muster {
namespace {

constexpr Seconds kRestartPause = 0.5;
constexpr Seconds kTimeToExit = 8;
constexpr Seconds kTimeToAbort = 1;

/// A folder that only this user can enter, which is what keeps others off a socket without keys.
class PrivateFolder {
 public:
  PrivateFolder() : path_(temporary_folder() + "/muster-XXXXXX") {
    if (mkdtemp(path_.data()) == nullptr) {
      throw std::system_error(errno, std::generic_category(), "cannot make " + path_);
    }
  }
  ~PrivateFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  const std::string& path() const { return path_; }

 private:
  std::string path_;
};

/// Keeps one `muster agent` or `muster coordinator` running, here or on another machine.
class HostKeeper {
 public:
  HostKeeper(HostPlan plan, Keys keys) : plan_(std::move(plan)), keys_(std::move(keys)) { start(); }

  /// Throws if it has failed in a way that another start would not mend.
  void poll(const Job& job, Seconds now) {
    if (child_->poll() && child_->ended()) {
      const std::string news =
          fmt::format("the host of the {} on {} {}", plan_.coordinator ? "coordinator" : "agents",
                      plan_.name, child_->fate());
      // From 128 up are signals, and ssh's word for a lost connection.
      if (child_->exit_code() > 0 && child_->exit_code() < 128) {
        throw std::runtime_error(news);
      }
      if (child_->exit_code() != 0) {
        report_fault(job, "muster", news + "; starting it again");
      }
      restart_at_ = now + kRestartPause;
    }
    if (child_->ended() && now >= restart_at_) {
      start();
    }
  }

  void hang_up() const { link_->hang_up(); }
  Child& child() { return *child_; }

 private:
  void start() {
    link_.emplace();
    // A host that is asked to end takes along whatever its workers have started.
    child_.emplace(plan_.command,
                   Child::Options{.input = link_->far_end(), .orphan_signal = SIGTERM});
    link_->close_far_end();
    link_->queue(keys_.to_toml());
    link_->flush();
  }

  HostPlan plan_;
  Keys keys_;
  std::optional<Link> link_;
  std::optional<Child> child_;
  Seconds restart_at_ = 0;
};

/// Asks the hosts to end, and waits until they have or the time is up.
void dismiss(std::list<HostKeeper>& hosts, EventLoop& loop, Seconds time) {
  const auto gone = [](HostKeeper& host) {
    host.child().poll();
    return host.child().ended();
  };
  for (HostKeeper& host : hosts) {
    host.hang_up();
    host.child().signal(SIGCONT);
  }
  for (const int next_signal : {SIGTERM, SIGKILL}) {
    const Seconds end = loop.now() + std::exchange(time, kTimeToAbort);
    while (!std::ranges::all_of(hosts, gone) && loop.now() < end) {
      loop.wait(end);
    }
    for (HostKeeper& host : hosts) {
      host.child().signal(next_signal);
    }
  }
}

KeySet keys_for(bool needs_curve) {
  KeySet keys = needs_curve ? KeySet::generate() : KeySet();
  keys.world.pass = keys.agent.pass = keys.coordinator.pass = secret_number();
  return keys;
}

RunNotes supervise(const Job& job, const Placement& placement, std::size_t lanes, EventLoop& loop,
                   std::list<HostKeeper>& hosts) {
  std::optional<PrivateFolder> folder;
  std::string endpoint = placement.bind;
  if (endpoint.empty()) {
    endpoint = placement.is_remote() ? "tcp://*:*" : "ipc://" + folder.emplace().path() + "/world";
  }
  const KeySet keys = keys_for(!folder);
  WorldProcess world(loop, job, lanes, endpoint, keys.world);
  for (world.poll(); !world.done(); world.poll()) {
    if (loop.interrupted()) {
      throw std::runtime_error("interrupted");
    }
    if (hosts.empty() && world.endpoint()) {
      for (const HostPlan& plan : plan_hosts(placement, job.scenario, *world.endpoint())) {
        hosts.emplace_back(plan, plan.coordinator ? keys.coordinator : keys.agent);
      }
    }
    for (HostKeeper& host : hosts) {
      host.poll(job, loop.now());
    }
    loop.wait(loop.now() + kRestartPause);
  }
  return {.lanes = lanes, .retries = world.retries()};
}

}  // namespace

RunNotes run_as_processes(const Job& job, const Placement& placement) {
  const std::size_t lanes = plan_process_run(job);
  if (job.trials.empty()) {
    return {.lanes = lanes};
  }
  check_remote_versions(placement);
  EventLoop loop;
  std::list<HostKeeper> hosts;
  try {
    const RunNotes notes = supervise(job, placement, lanes, loop, hosts);
    dismiss(hosts, loop, kTimeToExit);
    return notes;
  } catch (const std::exception&) {
    dismiss(hosts, loop, kTimeToAbort);
    throw;
  }
}

}  // namespace muster
