#pragma once

#include <functional>
#include <string>

#include "model/job.h"
#include "proto/endpoint.h"
#include "proto/keys.h"

namespace muster {

struct ServeOptions {
  Endpoint endpoint;
  Keys keys;
  std::function<void(const std::string& endpoint)> listening;
  std::function<void()> retried;  ///< Optional.
};

/// Runs the job as the world server, for whatever hosts connect.
RunNotes serve(const Job& job, const ServeOptions& options);

/// The job's lane count as processes. Throws InputError if it cannot run as processes.
std::size_t plan_process_run(const Job& job);

}  // namespace muster
