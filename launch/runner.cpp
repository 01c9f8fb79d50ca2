#include "launch/runner.h"

#include <boost/algorithm/string/trim.hpp>
#include <ranges>

#include "base/error.h"
#include "base/limits.h"
#include "base/log.h"
#include "experiment/in_process.h"
#include "experiment/watch.h"
#include "launch/processes/launcher.h"
#include "launch/processes/own_program.h"
#include "launch/python_policies.h"
#include "proto/endpoint.h"
#include "world/server/serve.h"

namespace muster {
namespace {

constexpr std::size_t kMostThreads = 4096;

std::vector<std::string> split_hosts(const std::string& list) {
  std::vector<std::string> hosts;
  for (const auto name : std::views::split(list, ',')) {
    boost::trim(hosts.emplace_back(name.begin(), name.end()));
    if (hosts.back().empty()) {
      throw InputError("--hosts " + list + ": a name is missing");
    }
  }
  return hosts;
}

Placement placement_from(const Arguments& arguments) {
  Placement placement{.hosts = split_hosts(arguments.text("--hosts")),
                      .coordinator_host = arguments.text("--coordinator-host"),
                      .remote_program = own_program(),
                      .bind = arguments.text("--bind"),
                      .advertise = arguments.text("--advertise")};
  if (arguments.has("--remote-program")) {
    placement.remote_program = {arguments.text("--remote-program")};
  }
  if (arguments.has("--ssh-config")) {
    placement.ssh_options = {"-F", arguments.text("--ssh-config")};
  }
  placement.slurm = arguments.has("--slurm");
  if (placement.slurm && placement.hosts.empty()) {
    placement.hosts = allocated_nodes();
  }
  if (!placement.bind.empty() && !Endpoint(placement.bind).path.empty() && placement.is_remote()) {
    throw InputError("--bind " + placement.bind + ": other hosts need a tcp:// endpoint");
  }
  return placement;
}

void check_in_process(const Arguments& arguments, const Scenario& scenario) {
  for (const Option& option : placement_options()) {
    if (arguments.has(option.name)) {
      throw InputError(option.name + " places processes, so it cannot go with --mode in-process");
    }
  }
  refuse_commands(scenario);
}

}  // namespace

Option lanes_option() {
  return {.name = "--lanes", .value = "N", .help = "Trials that run side by side in a batch"};
}

std::size_t lanes_from(const Arguments& arguments) {
  return arguments.count("--lanes", 0, 1, limits::kLanes);
}

std::size_t threads_from(const Arguments& arguments, std::size_t preset) {
  return arguments.count("--threads", preset, 1, kMostThreads);
}

std::vector<Option> runner_options() {
  return {{.name = "--mode",
           .value = "MODE",
           .help = "A process for each agent, or threads of this one; the results are the same",
           .choices = {"processes", "in-process"}},
          lanes_option(),
          {.name = "--threads", .value = "N", .help = "Threads of the in-process mode"}};
}

std::vector<Option> placement_options() {
  return {
      {.name = "--hosts", .value = "A,B", .help = "Start the agents on these hosts, through ssh"},
      {.name = "--slurm", .help = "Start the agents on this allocation's nodes, through srun"},
      {.name = "--coordinator-host", .value = "HOST", .help = "Start the coordinator there"},
      {.name = "--remote-program", .value = "PATH", .help = "Where muster is on the other hosts"},
      {.name = "--ssh-config", .value = "FILE", .help = "A configuration file for ssh"},
      {.name = "--advertise", .value = "ADDRESS", .help = "How the other hosts reach this one"},
      {.name = "--bind", .value = "ENDPOINT", .help = "Where the world listens, as tcp://*:PORT"},
  };
}

Mode choose_mode(const Arguments& arguments, const Scenario& scenario, Mode usual) {
  const bool processes = arguments.has("--mode")
                             ? arguments.text("--mode") == "processes"
                             : usual == Mode::kProcesses || scenario.needs_processes();
  if (!processes) {
    check_in_process(arguments, scenario);
    return Mode::kInProcess;
  }
  check_process_limits(scenario);
  return Mode::kProcesses;
}

void warn_of_idle_options(const Arguments& arguments, const Scenario& scenario, Mode mode) {
  const bool remote =
      arguments.has("--hosts") || arguments.has("--slurm") || arguments.has("--coordinator-host");
  arguments.warn_unless(mode == Mode::kInProcess, "--threads", "--mode in-process");
  arguments.warn_unless(scenario.has_coordinator(), "--coordinator-host", "a coordinator");
  arguments.warn_unless(remote, "--remote-program", "other hosts");
  arguments.warn_unless(remote, "--advertise", "other hosts");
  arguments.warn_unless(remote && !arguments.has("--slurm"), "--ssh-config", "hosts through ssh");
  for (const char* key : {"on_fault", "rejoin_s"}) {
    const Settings::Entry& entry = scenario.settings.entry(key);
    if (mode == Mode::kInProcess && entry.value != entry.suggested) {
      log("muster", std::string("warning: ") + key + " has no effect here; it needs processes");
    }
  }
}

void check_local_policies(const Arguments& arguments, const Scenario& scenario) {
  const bool saving = arguments.has("--save");
  const bool agents_here = !arguments.has("--hosts") && !arguments.has("--slurm");
  for (const Squad& squad : scenario.squads) {
    if (agents_here && squad.agents > 0 && squad.command.empty()) {
      check_python_policy(scenario, squad.policy, saving);
    }
  }
  if (scenario.has_coordinator() && !arguments.has("--coordinator-host")) {
    check_python_policy(scenario, scenario.policy_of(scenario.agents), saving && scenario.central);
  }
}

Runner make_runner(const Arguments& arguments, Mode mode) {
  const Placement placement = mode == Mode::kProcesses ? placement_from(arguments) : Placement();
  return [mode, placement, lanes = lanes_from(arguments),
          threads = threads_from(arguments, 0)](Job job) {
    job.lanes = job.lanes == 0 ? lanes : job.lanes;
    job.threads = job.threads == 0 ? threads : job.threads;
    return mode == Mode::kProcesses ? run_as_processes(job, placement)
                                    : run_in_process_and_show(job);
  };
}

}  // namespace muster
