#pragma once

#include <vector>

#include "launch/command.h"
#include "model/job.h"

namespace muster {

Command run_command();

/// `--out`, `--json` and the other options that `run_and_report` reads.
std::vector<Option> output_options();

/// Runs the trials, shows progress, stores and prints the results. `run` and `world` share it.
ExitCode run_and_report(const Registry& registry, const Arguments& arguments,
                        const Scenario& scenario, const Runner& runner);

}  // namespace muster
