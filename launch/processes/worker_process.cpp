#include "launch/processes/worker_process.h"

#include <unistd.h>

#include <cstdlib>

#include "agent/worker.h"
#include "base/error.h"
#include "proto/client_channel.h"
#include "proto/zmq_frames.h"

namespace muster {
namespace {

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  if (value == nullptr) {
    throw InputError(std::string(name) + " is not set; only `muster agent` starts workers");
  }
  return value;
}

}  // namespace

std::map<std::string, std::string> worker_environment(const Endpoint& endpoint, const Keys& keys,
                                                      std::uint64_t ticket,
                                                      const std::string& name) {
  return {{"MUSTER_ENDPOINT", endpoint.text()},
          {"MUSTER_TICKET", std::to_string(ticket)},
          {"MUSTER_NAME", name},
          {"MUSTER_SECRET_KEY", keys.secret},
          {"MUSTER_WORLD_KEY", keys.world},
          // Otherwise the order of a Python set would differ from run to run.
          {"PYTHONHASHSEED", "0"}};
}

void run_worker(const Registry& registry) {
  reuse_frame_memory();
  ClientChannel channel(
      Endpoint(variable("MUSTER_ENDPOINT")),
      {.secret = variable("MUSTER_SECRET_KEY"), .world = variable("MUSTER_WORLD_KEY")}, false);
  Worker worker(registry, std::stoull(variable("MUSTER_TICKET")), getpid());
  std::string bytes;
  for (auto next = Worker::Next::kSend; next != Worker::Next::kExit;) {
    if (next == Worker::Next::kSend) {
      channel.send(worker.frame());
    }
    next = channel.await(bytes) ? worker.receive(bytes) : Worker::Next::kSend;
  }
}

}  // namespace muster
