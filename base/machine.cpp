#include "base/machine.h"

#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <mutex>
#include <thread>
#include <vector>

namespace muster {
namespace {

/// The tightest `memory.max` from this process's control group up: Slurm and containers set it.
std::size_t control_group_limit() {
  std::size_t limit = SIZE_MAX;
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    if (!line.starts_with("0::/")) {
      continue;
    }
    std::filesystem::path folder = "/sys/fs/cgroup";
    for (const auto& part : std::filesystem::path("./" + line.substr(4))) {
      folder /= part;
      if (std::size_t bytes = 0; std::ifstream(folder / "memory.max") >> bytes) {
        limit = std::min(limit, bytes);
      }
    }
  }
  return limit;
}

}  // namespace

std::size_t available_cores() {
  cpu_set_t cores;
  const std::size_t allowed = sched_getaffinity(0, sizeof cores, &cores) == 0
                                  ? CPU_COUNT(&cores)
                                  : std::thread::hardware_concurrency();
  // A cluster without Slurm's affinity plugin grants cores but does not pin to them.
  for (const char* name : {"SLURM_CPUS_PER_TASK", "SLURM_CPUS_ON_NODE"}) {
    if (const char* granted = std::getenv(name)) {
      return std::clamp<std::size_t>(std::strtoul(granted, nullptr, 10), 1, allowed);
    }
  }
  return allowed;
}

std::size_t available_memory() {
  rlimit address_space{};
  getrlimit(RLIMIT_AS, &address_space);
  const auto installed = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  // Read once: a sweep asks for each of its cells.
  static const std::size_t granted = control_group_limit();
  return std::min<std::size_t>({installed, address_space.rlim_cur, granted});
}

void parallel_for(std::size_t count, std::size_t threads,
                  const std::function<void(std::size_t)>& work) {
  std::atomic<std::size_t> next = 0;
  std::exception_ptr failure;
  std::once_flag first_failure;
  const auto drain = [&] {
    try {
      for (std::size_t index = next++; index < count; index = next++) {
        work(index);
      }
    } catch (...) {
      next = count;
      std::call_once(first_failure, [&] { failure = std::current_exception(); });
    }
  };
  {
    std::vector<std::jthread> others;
    const std::size_t wanted = std::min(count, threads == 0 ? available_cores() : threads);
    while (others.size() + 1 < wanted) {
      others.emplace_back(drain);
    }
    drain();
  }
  if (failure) {
    std::rethrow_exception(failure);
  }
}

}  // namespace muster
