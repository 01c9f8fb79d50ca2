#pragma once

#include <cstddef>
#include <functional>

namespace muster {

/// The cores that this process may run on.
std::size_t available_cores();

/// Bytes of memory, within the process's resource limits and its control group's.
std::size_t available_memory();

/// Calls `work(0)` to `work(count - 1)` on up to `threads` threads (0: every core), handing out
/// the lowest index first. After an exception no more start, and the first is rethrown.
void parallel_for(std::size_t count, std::size_t threads,
                  const std::function<void(std::size_t)>& work);

}  // namespace muster
