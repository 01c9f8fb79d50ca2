#pragma once

#include <cstdint>
#include <vector>

#include "launch/command.h"
#include "model/job.h"

namespace muster {

enum class Mode : std::uint8_t { kProcesses, kInProcess };

Option lanes_option();
/// 0 if `--lanes` is not given.
std::size_t lanes_from(const Arguments& arguments);
std::size_t threads_from(const Arguments& arguments, std::size_t preset);

/// `--mode`, `--lanes` and `--threads`.
std::vector<Option> runner_options();
/// `--hosts`, `--slurm` and the other options that say where processes run.
std::vector<Option> placement_options();

/// The mode that `--mode` asks for; else processes if the scenario needs them; else `usual`. Throws
/// InputError if the scenario cannot run that way.
Mode choose_mode(const Arguments& arguments, const Scenario& scenario, Mode usual);
/// For one run: names what was given but cannot act in this mode and place.
void warn_of_idle_options(const Arguments& arguments, const Scenario& scenario, Mode mode);

/// Throws InputError if a policy that would run as a process on this host cannot. Other hosts may
/// have packages that this one lacks, so their policies are left to them.
void check_local_policies(const Arguments& arguments, const Scenario& scenario);

/// A runner in that mode. It applies `--lanes` and `--threads` to jobs that leave them at 0.
Runner make_runner(const Arguments& arguments, Mode mode);

}  // namespace muster
