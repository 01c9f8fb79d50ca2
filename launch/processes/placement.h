#pragma once

#include <string>
#include <vector>

#include "launch/processes/child.h"
#include "model/scenario/scenario.h"

namespace muster {

/// Where a run's processes go. The world always runs beside the launcher.
struct Placement {
  std::vector<std::string> hosts;  ///< For the agents; empty for this machine.
  std::string coordinator_host;    ///< Empty for this machine.
  bool slurm = false;              ///< Reach the hosts with srun, not ssh.
  Words ssh_options;
  Words remote_program;
  std::string bind;       ///< Empty picks an endpoint.
  std::string advertise;  ///< The address by which the other hosts know this one.

  bool is_remote() const { return !hosts.empty() || !coordinator_host.empty(); }
};

/// The nodes of the Slurm allocation that we are in. Throws InputError outside one.
std::vector<std::string> allocated_nodes();

/// Throws unless every other host runs this version of Muster.
void check_remote_versions(const Placement& placement);

/// One `muster agent` or `muster coordinator` to start.
struct HostPlan {
  std::string name;
  bool coordinator = false;
  Words command;
  bool through_ssh = false;  ///< ssh then writes its own errors to standard output.
  Words on_any_node;         ///< Under Slurm, the command for when its own node is lost.
};

/// `listening` is the world's endpoint, with its port.
std::vector<HostPlan> plan_hosts(const Placement& placement, const Scenario& scenario,
                                 const std::string& listening);

}  // namespace muster
