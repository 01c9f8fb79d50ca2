#pragma once

#include "model/job.h"

namespace muster {

/// Throws InputError if an outside program plays any agent, which only a process can host.
void refuse_commands(const Scenario& scenario);

/// Runs the job on threads of this process, with the same world and policy code as the process
/// mode and the same results. It is a `Runner`.
RunNotes run_in_process(const Job& job);

/// Every trial's result, in trial order. For callers with few enough trials to hold.
std::vector<TrialResult> run_all_trials(const Scenario& scenario, std::size_t lanes = 0,
                                        std::size_t threads = 0);

}  // namespace muster
