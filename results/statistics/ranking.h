#pragma once

#include "results/storage/stored_trials.h"
#include "results/storage/summary.h"

namespace muster {

/// Fills in the benchmark's tasks and ranking. A task is a combination of the swept keys other than
/// `policy`, and a policy's score is the geometric mean of its means over the tasks.
void rank_policies(const StoredTrials& stored, const Summary& summary, Benchmark& benchmark);

}  // namespace muster
