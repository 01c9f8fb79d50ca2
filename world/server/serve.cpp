#include "world/server/serve.h"

#include <fmt/format.h>

#include "base/limits.h"
#include "base/log.h"
#include "proto/protobuf_log.h"
#include "proto/world_channel.h"
#include "proto/zmq_frames.h"
#include "world/server/server.h"

namespace muster {
namespace {

/// Past this a round trip is a small share of a tick.
constexpr std::size_t kIdealLanes = 512;
constexpr Seconds kLongestFarewell = 2;

void log_as_world(const std::string& text) { log("world", text); }

void run_until(Server& server, WorldChannel& channel, EventLoop& loop, std::size_t slots,
               const std::function<bool()>& done) {
  Envelope envelope;
  Seconds wake = server.advance(loop.now());
  while (!done()) {
    channel.wait(wake);
    // Bounded, so that a flood cannot keep deadlines from passing.
    const Seconds now = loop.now();
    for (std::size_t count = 0; count < 2 * slots + 64 && channel.receive(envelope); ++count) {
      server.receive(envelope, now);
    }
    wake = server.advance(now);
  }
}

}  // namespace

void check_process_limits(const Scenario& scenario) {
  if (scenario.agents > limits::kAgentProcesses) {
    scenario.settings.reject(
        "agents", fmt::format("over the limit of {} agent processes; use --mode in-process",
                              limits::kAgentProcesses));
  }
  reserve_descriptors(scenario.slots());
}

std::size_t plan_process_run(const Job& job) {
  check_process_limits(job.scenario);
  return choose_lanes(job, kIdealLanes, 1);
}

RunNotes serve(const Job& job, const ServeOptions& options) {
  EventLoop loop;
  return serve(job, options, loop);
}

RunNotes serve(const Job& job, const ServeOptions& options, EventLoop& loop) {
  silence_protobuf_log();
  const std::size_t lanes = plan_process_run(job);
  reuse_frame_memory();
  WorldChannel channel(loop, options.endpoint, options.keys, log_as_world);
  options.listening(channel.endpoint());
  Server server(job, lanes,
                {.send = std::bind_front(&WorldChannel::send, &channel),
                 .log = log_as_world,
                 .log_fault = [&](const std::string& line) { report_fault(job, "world", line); },
                 .secret = secret_number,
                 .retried = options.retried,
                 .next_tick = options.next_tick,
                 .pass = options.keys.pass});
  if (options.started) {
    options.started(server);
  }
  const auto dismiss = [&](const std::string& error) {
    server.dismiss(error);
    const Seconds end = loop.now() + kLongestFarewell;
    run_until(server, channel, loop, job.scenario.slots(),
              [&] { return server.all_left(loop.now()) || loop.now() > end; });
  };
  try {
    run_until(server, channel, loop, job.scenario.slots(),
              [&] { return server.finished() || loop.interrupted(); });
    if (!server.finished()) {
      throw std::runtime_error("the world was interrupted");
    }
  } catch (const std::exception& error) {
    dismiss(error.what());
    throw;
  }
  dismiss("");
  return {.lanes = lanes, .retries = server.retries()};
}

}  // namespace muster
