#include "proto/event_loop.h"

#include <boost/asio/io_context.hpp>
#include <boost/asio/posix/stream_descriptor.hpp>
#include <boost/asio/signal_set.hpp>
#include <chrono>
#include <csignal>
#include <map>

namespace muster {
namespace {

namespace asio = boost::asio;
using Clock = std::chrono::steady_clock;

constexpr Seconds kLongestLeap = 1;

/// As under nohup.
bool is_ignored(int signal) {
  struct sigaction action{};
  sigaction(signal, nullptr, &action);
  return action.sa_handler == SIG_IGN;
}

}  // namespace

struct EventLoop::State {
  struct Watch {
    asio::posix::stream_descriptor descriptor;
    bool armed = false;
  };

  void await_signal() {
    signals.async_wait([this](const boost::system::error_code& error, int signal) {
      if (!error) {
        child_signal = child_signal || signal == SIGCHLD;
        interrupted = interrupted || (signal != SIGCHLD && signal != SIGPIPE);
        await_signal();
      }
    });
  }

  void arm(int descriptor, Watch& watch) {
    watch.armed = true;
    watch.descriptor.async_wait(asio::posix::descriptor_base::wait_read,
                                [this, descriptor](const boost::system::error_code& error) {
                                  if (!error && watches.contains(descriptor)) {
                                    watches.at(descriptor).armed = false;
                                  }
                                });
  }

  asio::io_context io{1};
  asio::signal_set signals{io, SIGINT, SIGTERM, SIGCHLD};
  std::map<int, Watch> watches;
  bool interrupted = false;
  bool child_signal = false;
  Clock::time_point last_look = Clock::now();
  Seconds now = 0;
};

EventLoop::EventLoop() : state_(std::make_unique<State>()) {
  for (const int signal : {SIGHUP, SIGPIPE}) {
    if (!is_ignored(signal)) {
      state_->signals.add(signal);
    }
  }
  state_->await_signal();
}

EventLoop::~EventLoop() {
  for (auto& [descriptor, watch] : state_->watches) {
    watch.descriptor.release();
  }
}

void EventLoop::watch(int descriptor) {
  state_->watches.emplace(descriptor, State::Watch{{state_->io, descriptor}});
}

void EventLoop::forget(int descriptor) {
  if (auto watch = state_->watches.extract(descriptor)) {
    watch.mapped().descriptor.release();
  }
}

void EventLoop::wait(Seconds until) {
  for (auto& [descriptor, watch] : state_->watches) {
    if (!watch.armed) {
      state_->arm(descriptor, watch);
    }
  }
  const Seconds span = std::min(until - now(), kLongestLeap);
  if (span > 0) {
    state_->io.run_one_for(std::chrono::ceil<Clock::duration>(std::chrono::duration<double>(span)));
  } else {
    state_->io.poll();
  }
}

asio::io_context& EventLoop::context() { return state_->io; }

bool EventLoop::interrupted() const { return state_->interrupted; }

bool EventLoop::take_child_signal() { return std::exchange(state_->child_signal, false); }

Seconds EventLoop::now() {
  const Clock::time_point look = Clock::now();
  const std::chrono::duration<double> passed = look - std::exchange(state_->last_look, look);
  return state_->now += std::min(passed.count(), kLongestLeap);
}

}  // namespace muster
