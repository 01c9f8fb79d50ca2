#pragma once

#include <sys/types.h>

#include <cstddef>
#include <functional>
#include <memory>

namespace muster::python {

/// `parallel_for` for work that comes thousands of times a second: the threads stay, and each gets
/// the same indices as last time, which are still in its cache. Unlike OpenMP and oneTBB, it
/// survives the fork with which RL libraries start their workers.
class Crew {
 public:
  explicit Crew(std::size_t threads) : threads_(threads) {}
  ~Crew();
  Crew(const Crew&) = delete;
  Crew& operator=(const Crew&) = delete;

  /// Calls `work(0)` to `work(count - 1)`, and then rethrows the exception of the lowest index that
  /// threw. One caller at a time.
  void run(std::size_t count, const std::function<void(std::size_t)>& work);

 private:
  struct Shared;

  void hire();

  std::size_t threads_;
  std::shared_ptr<Shared> shared_;
  pid_t home_ = 0;  ///< The process in which the helpers run.
};

}  // namespace muster::python
