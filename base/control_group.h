#pragma once

#include <cstddef>

namespace muster {

/// What Slurm or a container grants this process. SIZE_MAX stands for no limit.
struct ControlGroupLimits {
  std::size_t cores;  ///< The CPU quota, rounded up.
  std::size_t memory;
};

/// The tightest limits of the process's control groups and those above them, in cgroup v1 or v2.
/// They are read once.
const ControlGroupLimits& control_group_limits();

}  // namespace muster
