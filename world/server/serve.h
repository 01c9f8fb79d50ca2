#pragma once

#include <functional>
#include <string>

#include "model/job.h"
#include "proto/endpoint.h"
#include "proto/envelope.h"
#include "proto/keys.h"

namespace muster {

class EventLoop;
class Server;

struct ServeOptions {
  Endpoint endpoint;
  Keys keys;
  std::function<void(const std::string& endpoint)> listening;
  std::function<void()> retried;  ///< Optional.
  /// Optional. The server lives until `serve` returns.
  std::function<void(Server&)> started;
  std::function<Seconds()> next_tick;  ///< Optional. No tick starts earlier, by the loop's clock.
};

/// Runs the job as the world server, for whatever hosts connect.
RunNotes serve(const Job& job, const ServeOptions& options);
/// The same on a loop that serves something else too.
RunNotes serve(const Job& job, const ServeOptions& options, EventLoop& loop);

/// Throws InputError if the scenario has more agents than can run as processes here.
void check_process_limits(const Scenario& scenario);

/// Checks those limits, and returns the job's lane count as processes.
std::size_t plan_process_run(const Job& job);

}  // namespace muster
