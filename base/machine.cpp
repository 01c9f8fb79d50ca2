#include "base/machine.h"

#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <thread>

#include "base/control_group.h"
#include "base/thread_pool.h"

namespace muster {

std::size_t available_cores() {
  cpu_set_t cores;
  const std::size_t pinned = sched_getaffinity(0, sizeof cores, &cores) == 0
                                 ? CPU_COUNT(&cores)
                                 : std::thread::hardware_concurrency();
  const std::size_t allowed = std::min(pinned, control_group_limits().cores);
  // A cluster without Slurm's affinity plugin grants cores but does not pin to them. Slurm sets
  // this for each job, while SLURM_CPUS_PER_TASK may be left from the shell that submitted it.
  const char* granted = std::getenv("SLURM_CPUS_ON_NODE");
  return granted == nullptr
             ? allowed
             : std::clamp<std::size_t>(std::strtoul(granted, nullptr, 10), 1, allowed);
}

std::size_t available_memory() {
  rlimit address_space{};
  getrlimit(RLIMIT_AS, &address_space);
  rlimit data{};
  getrlimit(RLIMIT_DATA, &data);
  const auto installed = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  return std::min<std::size_t>(
      {installed, address_space.rlim_cur, data.rlim_cur, control_group_limits().memory});
}

void parallel_for(std::size_t count, std::size_t threads,
                  const std::function<void(std::size_t)>& work) {
  ThreadPool(threads == 0 ? available_cores() : threads, ThreadPool::Order::kLowestFirst)
      .run(count, work);
}

}  // namespace muster
