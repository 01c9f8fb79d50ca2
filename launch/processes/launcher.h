#pragma once

#include "launch/processes/placement.h"
#include "model/job.h"

namespace muster {

/// Runs the job with the world, each agent and the coordinator as a process. However it ends, it
/// leaves none of them behind.
RunNotes run_as_processes(const Job& job, const Placement& placement);

}  // namespace muster
