#include "launch/commands/parties.h"

#include <fmt/format.h>

#include "base/error.h"
#include "base/limits.h"
#include "base/log.h"
#include "experiment/watch.h"
#include "launch/commands/run.h"
#include "launch/key_files.h"
#include "launch/processes/forker.h"
#include "launch/processes/host_process.h"
#include "launch/processes/own_program.h"
#include "launch/processes/worker_process.h"
#include "launch/processes/world_process.h"
#include "launch/runner.h"
#include "model/scenario/idle_keys.h"
#include "world/server/serve.h"

namespace muster {
namespace {

Option keys_option() {
  return {.name = "--keys", .value = "DIR", .help = "From `muster keys`; needed off loopback"};
}

/// What the processes that Muster starts itself do without cannot be `required` in the parser.
std::string needed(const Arguments& arguments, const std::string& name) {
  if (!arguments.has(name)) {
    throw InputError(name + " is required");
  }
  return arguments.text(name);
}

ExitCode world(const Registry& registry, const Arguments& arguments) {
  if (arguments.has("--launched")) {
    run_assigned_world(registry);
    return kExitDone;
  }
  needed(arguments, "scenario");
  const Endpoint endpoint(needed(arguments, "--bind"));
  const Scenario scenario(registry, written_scenario(arguments));
  warn_of_idle_keys(registry, scenario);
  const ServeOptions options{
      .endpoint = endpoint,
      .keys = keys_for_endpoint(arguments.text("--keys"), "world", endpoint),
      .listening = [&](const std::string& bound) {
        log("world", fmt::format("listening at {} for {} agents{}", bound, scenario.agents,
                                 scenario.has_coordinator() ? " and a coordinator" : ""));
      }};
  return run_and_report(registry, arguments, scenario, [&, lanes = lanes_from(arguments)](Job job) {
    job.lanes = lanes;
    return serve_and_show(job, options);
  });
}

ExitCode host(const std::string& party, const Registry& registry, const Arguments& arguments) {
  if (arguments.has("--worker")) {
    if (is_forker()) {
      fork_workers(fork);
    }
    run_worker(registry);
    return kExitDone;
  }
  HostOptions options{.endpoint = Endpoint(needed(arguments, "--connect")),
                      .name = arguments.text("--name", own_host_name()),
                      .coordinator = party == "coordinator",
                      .capacity = arguments.count("--count", 1, 1, limits::kAgentProcesses)};
  std::optional<Link> launcher;
  if (arguments.has("--launched")) {
    options.launcher = &launcher.emplace(STDIN_FILENO);
    options.keys = Keys::from_toml(launcher->await(), "the launcher's keys");
  } else {
    options.keys = keys_for_endpoint(arguments.text("--keys"), party, options.endpoint);
  }
  run_host(registry, options);
  return kExitDone;
}

Command host_command(const std::string& party, const std::string& help) {
  return {party,
          help,
          {{.name = "--connect", .value = "ENDPOINT", .help = "The world's, as tcp://HOST:PORT"},
           keys_option(),
           {.name = "--name", .value = "NAME", .help = "What the world's messages call this host"},
           {.name = "--launched"},
           {.name = "--worker", .value = "NAME"}},
          std::bind_front(host, party)};
}

ExitCode keys(const Registry& /*registry*/, const Arguments& arguments) {
  write_key_files(arguments.text("folder"));
  fmt::print(
      "Wrote world.key, agent.key and coordinator.key in {}.\n"
      "Copy to each host only the key of its part, and pass that folder with --keys.\n",
      arguments.text("folder"));
  return kExitDone;
}

}  // namespace

Command world_command() {
  std::vector<Option> options = scenario_options(
      {{{.name = "--bind", .value = "ENDPOINT", .help = "Where to listen, as tcp://*:PORT"},
        keys_option(),
        lanes_option(),
        {.name = "--launched"}},
       output_options()});
  options.front().required = false;
  return {"world", "Run the world server alone, for agents that connect", options, world};
}

Command agent_command() {
  Command command = host_command("agent", "Run agents for a world, which sends their settings");
  command.options.push_back({.name = "--count", .value = "N", .help = "Agent processes to offer"});
  return command;
}

Command coordinator_command() {
  return host_command("coordinator", "Run the coordinator for a world, or a standby for it");
}

Command keys_command() {
  return {"keys",
          "Make keys for a world, its agents and its coordinator",
          {{.name = "folder", .value = "DIR", .help = "Where to write them", .required = true}},
          keys};
}

}  // namespace muster
