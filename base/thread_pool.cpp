#include "base/thread_pool.h"

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <exception>
#include <thread>
#include <tuple>
#include <utility>
#include <vector>

namespace muster {
namespace {

/// Longer than Python takes between two steps of an environment, if it does nothing else.
constexpr std::chrono::microseconds kSpinTime{100};

/// Indices that are handed out in order, on a cache line of their own.
struct alignas(64) Share {
  std::atomic<std::size_t> next = 0;
  std::size_t end = 0;
};

/// Returns once `number` differs from `old`. It spins first, since waking from sleep is slow.
void await_change(const std::atomic<std::uint32_t>& number, std::uint32_t old) {
  const auto deadline = std::chrono::steady_clock::now() + kSpinTime;
  while (number == old && std::chrono::steady_clock::now() < deadline) {
    std::this_thread::yield();
  }
  number.wait(old);
}

}  // namespace

class ThreadPool::Helpers {
 public:
  explicit Helpers(std::size_t shares) : shares_(shares) {}
  Helpers(const Helpers&) = delete;
  Helpers& operator=(const Helpers&) = delete;

  ~Helpers() {
    stopping_ = true;
    wake();
  }

  void run(std::size_t threads, std::size_t count, const std::function<void(std::size_t)>& work) {
    while (threads_.size() + 1 < threads) {
      threads_.emplace_back([this, own = threads_.size() + 1] { help(own); });
    }
    for (std::size_t own = 0; own < shares_.size(); ++own) {
      shares_[own].next = count * own / shares_.size();
      shares_[own].end = count * (own + 1) / shares_.size();
    }
    work_ = &work;
    failed_ = false;
    open_ = true;
    wake();
    drain(0);
    open_ = false;
    for (std::uint32_t busy = busy_; busy > 0; busy = busy_) {
      await_change(busy_, busy);
    }
    if (failed_) {
      std::rethrow_exception(std::exchange(failure_, nullptr));
    }
  }

 private:
  /// Does a thread's own share, and then what the others have not reached.
  void drain(std::size_t own) {
    try {
      for (std::size_t turn = 0; turn < shares_.size(); ++turn) {
        Share& share = shares_[(own + turn) % shares_.size()];
        for (std::size_t index = share.next++; index < share.end && !failed_;
             index = share.next++) {
          (*work_)(index);
        }
      }
    } catch (...) {
      if (!failed_.exchange(true)) {
        failure_ = std::current_exception();
      }
    }
  }

  void help(std::size_t own) {
    for (std::uint32_t seen = calls_; !stopping_; seen = calls_) {
      ++busy_;
      if (open_) {
        drain(own);
      }
      --busy_;
      busy_.notify_one();
      await_change(calls_, seen);
    }
  }

  void wake() {
    ++calls_;
    calls_.notify_all();
  }

  // Helpers touch these three only while `open_`, and counted in `busy_`.
  std::vector<Share> shares_;
  const std::function<void(std::size_t)>* work_ = nullptr;
  std::exception_ptr failure_;

  std::atomic<std::uint32_t> calls_ = 0;
  std::atomic<std::uint32_t> busy_ = 0;
  std::atomic<bool> open_ = false;
  std::atomic<bool> failed_ = false;
  std::atomic<bool> stopping_ = false;
  std::vector<std::jthread> threads_;  ///< Last, so that they are joined first.
};

ThreadPool::ThreadPool(std::size_t threads, Order order) : threads_(threads), order_(order) {}

ThreadPool::~ThreadPool() { abandon_after_fork(); }

/// The child of a fork has none of the threads, and would wait for ever to join them.
void ThreadPool::abandon_after_fork() {
  if (helpers_ && process_ != getpid()) {
    std::ignore = helpers_.release();
  }
}

void ThreadPool::run(std::size_t count, const std::function<void(std::size_t)>& work) {
  if (threads_ <= 1 || count <= 1) {
    for (std::size_t index = 0; index < count; ++index) {
      work(index);
    }
    return;
  }
  abandon_after_fork();
  if (!helpers_) {
    helpers_ = std::make_unique<Helpers>(order_ == Order::kSameThread ? threads_ : 1);
    process_ = getpid();
  }
  helpers_->run(std::min(threads_, count), count, work);
}

}  // namespace muster
