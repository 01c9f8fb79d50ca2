#include "launch/processes/placement.h"

#include <fmt/format.h>

#include <cstdlib>
#include <iterator>
#include <set>
#include <sstream>

#include "base/error.h"
#include "base/machine.h"
#include "base/version.h"
#include "launch/processes/own_program.h"
#include "proto/endpoint.h"

namespace muster {
namespace {

constexpr std::size_t kChecksAtOnce = 8;

Words srun(const Words& options) {
  return Words{"srun",    "--nodes=1",       "--ntasks=1", "--overlap",
               "--whole", "--cpu-bind=none", "--quiet"} +
         options;
}

Words muster_on(const Placement& placement, const std::string& host, const Words& arguments,
                const Words& ssh_options = {}) {
  if (host.empty()) {
    return own_program() + arguments;
  }
  const Words command = placement.remote_program + arguments;
  if (placement.slurm) {
    return srun({"--nodelist=" + host}) + command;
  }
  // ssh takes the first value that it meets for an option, so the user's go first. To csh, a
  // quoted `exec` is no builtin.
  return Words{"ssh"} + placement.ssh_options + ssh_options +
         Words{"-T",
               "-oBatchMode=yes",
               "-oConnectTimeout=10",
               "-oServerAliveInterval=30",
               "--",
               host,
               "exec " + shell_quoted(command)};
}

std::string endpoint_seen_from(const Placement& placement, const std::string& host,
                               const std::string& listening) {
  Endpoint endpoint(listening);
  const bool everywhere = endpoint.host == "0.0.0.0" || endpoint.host == "[::]";
  if (!host.empty() && (everywhere || !placement.advertise.empty())) {
    endpoint.host = placement.advertise.empty() ? own_host_name() : placement.advertise;
    if (endpoint.host.find(':') != std::string::npos && !endpoint.host.starts_with('[')) {
      endpoint.host = '[' + endpoint.host + ']';
    }
  } else if (everywhere) {
    endpoint.host = "127.0.0.1";
  }
  return endpoint.text();
}

}  // namespace

std::vector<std::string> allocated_nodes() {
  const char* list = std::getenv("SLURM_JOB_NODELIST");
  if (list == nullptr) {
    throw InputError("--slurm works inside an allocation: start it from sbatch or salloc");
  }
  std::istringstream lines(output_of({"scontrol", "show", "hostnames", list}));
  return {std::istream_iterator<std::string>(lines), {}};
}

void check_remote_versions(const Placement& placement) {
  std::set<std::string> distinct(placement.hosts.begin(), placement.hosts.end());
  distinct.insert(placement.coordinator_host);
  distinct.erase("");
  const Words hosts(distinct.begin(), distinct.end());
  parallel_for(hosts.size(), kChecksAtOnce, [&](std::size_t index) {
    std::string version;
    try {
      version = output_of(muster_on(placement, hosts[index], {"--version"}));
    } catch (const std::exception& error) {
      throw std::runtime_error(fmt::format(
          "cannot run Muster on {}: {}. It needs a login without a password, and the program at "
          "the same path or named with --remote-program",
          hosts[index], error.what()));
    }
    // A login script may print first.
    if (!version.ends_with("muster " + muster_version())) {
      throw std::runtime_error(fmt::format("{} runs \"{}\", and this is muster {}", hosts[index],
                                           version, muster_version()));
    }
  });
}

std::vector<HostPlan> plan_hosts(const Placement& placement, const Scenario& scenario,
                                 const std::string& listening) {
  std::vector<HostPlan> plans;
  const auto add = [&](const std::string& host, const Words& role) {
    const std::string name = host.empty() ? own_host_name() : host;
    const Words arguments = role + Words{"--launched", "--name", name, "--connect",
                                         endpoint_seen_from(placement, host, listening)};
    const bool remote = !host.empty();
    plans.push_back({.name = name,
                     .coordinator = role.front() == "coordinator",
                     .command = muster_on(placement, host, arguments, {"-E", "/dev/stdout"}),
                     .through_ssh = remote && !placement.slurm,
                     .on_any_node = remote && placement.slurm
                                        ? srun({}) + placement.remote_program + arguments
                                        : Words()});
  };
  const Words hosts = placement.hosts.empty() ? Words{""} : placement.hosts;
  for (std::size_t index = 0; index < std::min(hosts.size(), scenario.agents); ++index) {
    const std::size_t share = (scenario.agents + hosts.size() - 1 - index) / hosts.size();
    add(hosts[index], {"agent", "--count", std::to_string(share)});
  }
  if (scenario.has_coordinator()) {
    add(placement.coordinator_host, {"coordinator"});
  }
  return plans;
}

}  // namespace muster
