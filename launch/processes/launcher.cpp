#include "launch/processes/launcher.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/un.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <list>

#include "base/files.h"
#include "launch/processes/host_keeper.h"
#include "launch/processes/world_process.h"
#include "world/server/serve.h"

namespace muster {
namespace {

constexpr Seconds kPollPeriod = 0.5;
constexpr Seconds kTimeToExit = 8;
constexpr Seconds kTimeToAbort = 1;

/// A folder that only this user can enter, which is what keeps others off a socket without keys.
class PrivateFolder {
 public:
  PrivateFolder() : path_(temporary_folder() + "/muster-XXXXXX") {
    if (mkdtemp(path_.data()) == nullptr) {
      throw std::system_error(errno, std::generic_category(), "cannot make " + path_);
    }
    handle_.emplace(open(path_.c_str(), O_PATH | O_CLOEXEC));
  }
  ~PrivateFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  /// A socket's path is short, so under a long TMPDIR it leads through our handle on the folder.
  std::string socket_path() const {
    const std::string direct = path_ + "/world";
    return direct.size() < sizeof(sockaddr_un::sun_path)
               ? direct
               : fmt::format("/proc/{}/fd/{}/world", getpid(), handle_->get());
  }

 private:
  std::string path_;
  std::optional<Descriptor> handle_;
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
    endpoint = placement.is_remote() ? "tcp://*:*" : "ipc://" + folder.emplace().socket_path();
  }
  const KeySet keys = keys_for(!folder);
  WorldProcess world(loop, job, lanes, endpoint, keys.world);
  for (world.poll(); !world.done(); world.poll()) {
    if (loop.interrupted()) {
      throw std::runtime_error("interrupted");
    }
    if (hosts.empty() && world.endpoint()) {
      for (const HostPlan& plan : plan_hosts(placement, job.scenario, *world.endpoint())) {
        hosts.emplace_back(plan, plan.coordinator ? keys.coordinator : keys.agent, loop.now());
      }
    }
    for (HostKeeper& host : hosts) {
      host.poll(job, loop.now());
    }
    loop.wait(loop.now() + kPollPeriod);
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
