#include "python/bindings/crew.h"

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <thread>
#include <vector>

namespace muster::python {
namespace {

/// Longer than Python takes between two steps, if it does nothing else.
constexpr std::chrono::microseconds kWakefulness{100};

/// The indices that one thread starts with, on a cache line of their own.
struct alignas(64) Share {
  std::atomic<std::size_t> next = 0;
  std::size_t end = 0;
};

}  // namespace

struct Crew::Shared {
  explicit Shared(std::size_t threads) : shares(threads) {}

  /// Does a thread's own share, and then what the others have not reached.
  void drain(std::size_t own) {
    for (std::size_t turn = 0; turn < shares.size(); ++turn) {
      Share& share = shares[(own + turn) % shares.size()];
      for (std::size_t index = share.next++; index < share.end; index = share.next++) {
        try {
          (*work)(index);
        } catch (...) {
          failures[index] = std::current_exception();
        }
      }
    }
  }

  void help(std::size_t own) {
    for (std::uint32_t seen = round; !dismissed; seen = round) {
      ++busy;
      if (open) {
        drain(own);
      }
      --busy;
      const auto bedtime = std::chrono::steady_clock::now() + kWakefulness;
      while (round == seen && std::chrono::steady_clock::now() < bedtime) {
        std::this_thread::yield();
      }
      round.wait(seen);
    }
  }

  void ring() {
    ++round;
    round.notify_all();
  }

  // Helpers touch these three only while `open` and counted in `busy`.
  std::vector<Share> shares;
  const std::function<void(std::size_t)>* work = nullptr;
  std::vector<std::exception_ptr> failures;

  std::atomic<std::uint32_t> round = 0;
  std::atomic<std::size_t> busy = 0;
  std::atomic<bool> open = false;
  std::atomic<bool> dismissed = false;
};

Crew::~Crew() {
  if (shared_) {
    shared_->dismissed = true;
    shared_->ring();
  }
}

void Crew::hire() {
  home_ = getpid();
  shared_ = std::make_shared<Shared>(threads_);
  for (std::size_t own = 1; own < threads_; ++own) {
    // Detached, as the child of a fork would wait for ever to join them.
    std::thread([shared = shared_, own] { shared->help(own); }).detach();
  }
}

void Crew::run(std::size_t count, const std::function<void(std::size_t)>& work) {
  if (threads_ == 1 || count == 1) {
    for (std::size_t index = 0; index < count; ++index) {
      work(index);
    }
    return;
  }
  if (home_ != getpid()) {
    hire();
  }
  Shared& shared = *shared_;
  for (std::size_t own = 0; own < threads_; ++own) {
    shared.shares[own].next = count * own / threads_;
    shared.shares[own].end = count * (own + 1) / threads_;
  }
  shared.work = &work;
  shared.failures.assign(count, nullptr);
  shared.open = true;
  shared.ring();
  shared.drain(0);
  shared.open = false;
  while (shared.busy > 0) {
    std::this_thread::yield();
  }
  for (const std::exception_ptr& failure : shared.failures) {
    if (failure) {
      std::rethrow_exception(failure);
    }
  }
}

}  // namespace muster::python
