#include "launch/processes/host_process.h"

#include <fmt/format.h>

#include "agent/host.h"
#include "base/log.h"
#include "launch/processes/host_workers.h"
#include "proto/client_channel.h"
#include "proto/event_loop.h"
#include "results/text/text.h"

namespace muster {
namespace {

constexpr Seconds kStatusPeriod = 0.5;
constexpr Seconds kWaitForFirstContact = 300;
constexpr Seconds kQuietWait = 3;
constexpr Seconds kTimeToExit = 5;

wire::Status identity_of(const HostOptions& options) {
  wire::Status status;
  status.set_instance(secret_number());
  status.set_name(options.name);
  status.set_coordinator(options.coordinator);
  status.set_capacity(static_cast<std::uint32_t>(options.capacity));
  status.set_pass(options.keys.pass);
  return status;
}

/// Connects a `Host` to real processes, a socket and a clock.
class HostProcess {
 public:
  HostProcess(const Registry& registry, const HostOptions& options)
      : options_(options),
        channel_(options.endpoint, options.keys, true),
        host_(identity_of(options), {.start = std::bind_front(&HostWorkers::add, &workers_),
                                     .kill = std::bind_front(&HostWorkers::kill, &workers_)}),
        workers_(registry, options, host_) {
    for (const int descriptor : channel_.descriptors()) {
      loop_.watch(descriptor);
    }
    if (options.launcher != nullptr) {
      loop_.watch(options.launcher->descriptor());
    }
  }

  void run() {
    while (serve_one_turn()) {
    }
    host_.leave();
    channel_.send(host_.take_status());
    const wire::Roster& roster = host_.roster();
    if (roster.finished() && roster.error().empty()) {
      let_workers_exit();
    } else if (options_.launcher == nullptr) {
      throw std::runtime_error(roster.finished() ? "the run failed: " + roster.error()
                                                 : "interrupted");
    }
  }

 private:
  bool serve_one_turn() {
    if (loop_.take_child_signal()) {
      workers_.poll();
    }
    if (host_.has_news() || loop_.now() >= next_status_) {
      channel_.send(host_.take_status());
      next_status_ = loop_.now() + kStatusPeriod;
    }
    for (std::string bytes; channel_.receive(bytes);) {
      hear(bytes);
    }
    const bool more_to_start = !host_.roster().finished() && workers_.start_some();
    if (host_.roster().finished() || loop_.interrupted() ||
        (options_.launcher != nullptr && !options_.launcher->fill(false)) || !bear_the_silence()) {
      return false;
    }
    loop_.wait(more_to_start || host_.has_news() ? 0 : next_status_);
    return true;
  }

  void hear(const std::string& bytes) {
    const std::uint64_t known_world = host_.roster().world();
    host_.receive(bytes);
    heard_ = loop_.now();
    next_notice_ = heard_ + kQuietWait;
    const wire::Roster& roster = host_.roster();
    if (roster.world() != known_world && !roster.finished() && options_.launcher == nullptr) {
      say(fmt::format("joined the world at {} {}", options_.endpoint.text(),
                      roster.seats().empty()
                          ? "as a standby"
                          : "with " + counted(roster.seats_size(), options_.role())));
    }
  }

  /// False if it is time to leave. The launcher then starts this host again, if its run goes on.
  bool bear_the_silence() {
    // A launcher on this machine restarts its world, and takes us along when it ends.
    if (options_.launcher != nullptr && options_.endpoint.is_local()) {
      return true;
    }
    const Seconds silence = loop_.now() - heard_;
    const bool met = host_.roster().world() != 0;
    if (silence > (met ? host_.roster().rejoin_s() + kReconnectSeconds : kWaitForFirstContact)) {
      const std::string news = fmt::format("no word from the world at {} for {:.0f} s",
                                           options_.endpoint.text(), silence);
      if (!met || options_.launcher == nullptr) {
        throw std::runtime_error(news);
      }
      say(news + "; leaving");
      return false;
    }
    if (loop_.now() >= next_notice_) {
      const char* advice = !met && options_.launcher != nullptr
                               ? "; if that is out of reach from here, name another address with "
                                 "--advertise, or an open port with --bind"
                               : "";
      say("waiting for the world at " + options_.endpoint.text() + advice);
      next_notice_ = loop_.now() + silence;
    }
    return true;
  }

  void let_workers_exit() {
    for (const int descriptor : channel_.descriptors()) {
      loop_.forget(descriptor);
    }
    if (options_.launcher != nullptr) {
      loop_.forget(options_.launcher->descriptor());
    }
    const Seconds end = loop_.now() + kTimeToExit;
    for (workers_.poll(); workers_.any_running() && loop_.now() < end && !loop_.interrupted();
         workers_.poll()) {
      loop_.wait(end);
    }
  }

  void say(const std::string& text) const { log(options_.role() + " on " + options_.name, text); }

  const HostOptions& options_;
  ClientChannel channel_;
  EventLoop loop_;
  Host host_;
  HostWorkers workers_;
  Seconds next_status_ = 0;
  Seconds heard_ = 0;
  Seconds next_notice_ = kQuietWait;
};

}  // namespace

void run_host(const Registry& registry, const HostOptions& options) {
  HostProcess(registry, options).run();
}

}  // namespace muster
