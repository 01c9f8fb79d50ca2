#pragma once

#include <sys/types.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>

namespace muster {

/// Threads that stay between calls, for work that may come thousands of times a second. Unlike
/// OpenMP and oneTBB, it survives the fork with which learning libraries start their workers.
class ThreadPool {
 public:
  enum class Order : std::uint8_t {
    kLowestFirst,
    kSameThread,  ///< Each thread starts on the indices that it had last time, for its cache.
  };

  /// The caller of `run` is one of the `threads`. The others start when they are first needed.
  ThreadPool(std::size_t threads, Order order);
  ~ThreadPool();
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;

  /// Calls `work(0)` to `work(count - 1)`. After an exception no more start, and the first is
  /// rethrown. One caller at a time.
  void run(std::size_t count, const std::function<void(std::size_t)>& work);

 private:
  class Helpers;

  void abandon_after_fork();

  std::size_t threads_;
  Order order_;
  std::unique_ptr<Helpers> helpers_;
  pid_t process_ = 0;  ///< The one in which the helpers run.
};

}  // namespace muster
