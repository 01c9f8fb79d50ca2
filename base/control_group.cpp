#include "base/control_group.h"

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <string>

namespace muster {
namespace {

namespace fs = std::filesystem;

/// A file that is missing or says "max" gives no number, and cgroup v1 writes -1 for no quota.
void tighten(ControlGroupLimits& limits, const fs::path& group) {
  for (const char* name : {"memory.max", "memory.limit_in_bytes"}) {
    if (std::size_t bytes = 0; std::ifstream(group / name) >> bytes) {
      limits.memory = std::min(limits.memory, bytes);
    }
  }
  std::int64_t quota = 0;
  std::int64_t period = 0;
  std::ifstream(group / "cpu.max") >> quota >> period;
  std::ifstream(group / "cpu.cfs_quota_us") >> quota;
  std::ifstream(group / "cpu.cfs_period_us") >> period;
  if (quota > 0 && period > 0) {
    limits.cores = std::min<std::size_t>(limits.cores, (quota + period - 1) / period);
  }
}

ControlGroupLimits read_limits() {
  ControlGroupLimits limits{.cores = SIZE_MAX, .memory = SIZE_MAX};
  // Each line is "number:controllers:/path". Version 2 names no controllers.
  std::ifstream lines("/proc/self/cgroup");
  for (std::string number, controllers, path; std::getline(lines, number, ':') &&
                                              std::getline(lines, controllers, ':') &&
                                              std::getline(lines, path);) {
    // From the top, since a container may have its own group mounted there.
    fs::path group = fs::path("/sys/fs/cgroup") / controllers;
    for (const fs::path& part : fs::path("." + path)) {
      tighten(limits, group /= part);
    }
  }
  return limits;
}

}  // namespace

const ControlGroupLimits& control_group_limits() {
  static const ControlGroupLimits limits = read_limits();
  return limits;
}

}  // namespace muster
