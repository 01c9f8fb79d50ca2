#include "tests/bus/fake_cluster.h"

#include <algorithm>

#include "tests/support/scenarios.h"

namespace muster::test {
namespace {

constexpr Seconds kStep = 0.05;
constexpr Seconds kCalmEnough = 120;

std::string address(const std::string& host, std::uint64_t ticket) {
  return host + "/" + std::to_string(ticket);
}

}  // namespace

FakeCluster::FakeCluster(const Job& job, std::uint64_t seed)
    : job_(job),
      remaining_(job.trials),
      random_(seed, purpose("weather")),
      storm_end_(random_.uniform(0, 40)) {
  job_.sinks.trial = [this, sink = job.sinks.trial](const TrialResult& result) {
    remaining_.remove(result.trial);
    sink(result);
  };
  start_world();
  start_host(false, job.scenario.agents / 2);
  start_host(false, job.scenario.agents);
  if (job.scenario.has_coordinator()) {
    start_host(true, 1);
    start_host(true, 1);
  }
}

void FakeCluster::start_world() {
  job_.trials = remaining_;
  // A connection does not outlive its process.
  std::erase_if(in_flight_, [](const auto& entry) { return !entry.second.to_world; });
  server_ = std::make_unique<Server>(
      job_, job_.lanes,
      Surroundings{
          .send = [this](const auto& peer, const auto& bytes) { send({false, peer, bytes}); },
          .log = [this](const std::string& line) { ++events[line]; },
          .log_fault = [this](const std::string& line) { ++events[line]; },
          .secret = [this] { return std::uint64_t{random_.bits()} << 32 | random_.bits() | 1; }});
}

void FakeCluster::start_host(bool coordinator, std::size_t capacity) {
  FakeHost& fake = hosts_.emplace_back();
  wire::Status identity;
  identity.set_instance(random_.bits());
  identity.set_coordinator(coordinator);
  identity.set_capacity(capacity);
  fake.peer = std::to_string(identity.instance());
  fake.cut_until = now_ + random_.uniform(0, 0.3);  // So that they join in any order.
  fake.host = std::make_unique<Host>(
      identity,
      Host::Processes{.start =
                          [&fake](const wire::Roster::Seat& seat) {
                            fake.workers.emplace(seat.ticket(),
                                                 FakeWorker{Worker(registry(), seat.ticket(), 0)});
                          },
                      .kill = [&fake](std::uint64_t ticket) { fake.workers.erase(ticket); }});
}

bool FakeCluster::happens(const char* what, double chance) {
  const bool happened = now_ < storm_end_ && random_.chance(chance);
  if (happened) {
    ++events[what];
  }
  return happened;
}

void FakeCluster::send(Frame frame) {
  if (happens("lost", 0.03)) {
    return;
  }
  if (happens("repeated", 0.05)) {
    in_flight_.emplace(now_ + random_.uniform(0, 3), frame);
  }
  in_flight_.emplace(now_ + (happens("late", 0.03) ? random_.uniform(0, 2) : 0), std::move(frame));
}

void FakeCluster::deliver(const Frame& frame) {
  const std::size_t slash = frame.peer.find('/');
  const auto host = std::ranges::find(hosts_, frame.peer.substr(0, slash), &FakeHost::peer);
  if (host != hosts_.end() && now_ < host->cut_until) {
    return;
  }
  if (frame.to_world) {
    server_->receive({.peer = frame.peer, .bytes = frame.bytes}, now_);
  } else if (host == hosts_.end()) {
    return;
  } else if (slash == std::string::npos) {
    host->host->receive(frame.bytes);
  } else if (const auto worker = host->workers.find(std::stoull(frame.peer.substr(slash + 1)));
             worker != host->workers.end()) {
    deliver_to_worker(worker->second, frame);
  }
}

void FakeCluster::deliver_to_worker(FakeWorker& worker, const Frame& frame) {
  if (now_ < worker.stalled_until) {
    in_flight_.emplace(worker.stalled_until, frame);
    return;
  }
  worker.resend_at = now_ + 1;
  if (worker.worker.receive(frame.bytes) != Worker::Next::kSend) {
    return;
  }
  wire::FromWorld request;
  request.ParseFromString(frame.bytes);
  wire::ToWorld reply;
  reply.ParseFromString(worker.worker.frame());
  if (request.has_welcome()) {
    worker.slot = request.welcome().slot();
  }
  computed[{worker.slot, request.tick().tick()}].insert(reply.answer().actions().begin(),
                                                        reply.answer().actions().end());
  send({true, frame.peer, worker.worker.frame()});
}

void FakeCluster::keep_time(FakeHost& host) {
  if (host.host->has_news() || now_ >= host.status_at) {
    host.status_at = now_ + 0.5;
    send({true, host.peer, host.host->take_status()});
  }
  for (auto& [ticket, worker] : host.workers) {
    if (now_ >= std::max(worker.resend_at, worker.stalled_until)) {
      worker.resend_at = now_ + 1;
      send({true, address(host.peer, ticket), worker.worker.frame()});
    }
  }
}

void FakeCluster::make_trouble() {
  const auto host = std::next(hosts_.begin(), random_.below(hosts_.size()));
  if (happens("world crash", 0.001)) {
    start_world();
    crashes_left_ = 2;
  } else if (crashes_left_ > 0 && happens("cut", 0.002)) {
    --crashes_left_;
    host->cut_until = now_ + random_.uniform(0, 6);
  } else if (crashes_left_ > 0 && happens("host crash", 0.002)) {
    --crashes_left_;
    wire::ToWorld last;
    last.ParseFromString(host->host->take_status());
    hosts_.erase(host);
    start_host(last.status().coordinator(), last.status().capacity());
  } else if (!host->workers.empty()) {
    const auto worker = std::next(host->workers.begin(), random_.below(host->workers.size()));
    if (crashes_left_ > 0 && happens("worker crash", 0.01)) {
      --crashes_left_;
      host->host->exited(worker->first, "crashed");
      host->workers.erase(worker);
    } else if (happens("stall", 0.01)) {
      worker->second.stalled_until = now_ + random_.uniform(0, 5);
    }
  }
}

void FakeCluster::run() {
  for (; !server_->finished(); now_ += kStep) {
    if (now_ > storm_end_ + kCalmEnough) {
      throw std::logic_error("no progress after the faults had stopped");
    }
    make_trouble();
    for (FakeHost& host : hosts_) {
      keep_time(host);
    }
    while (!in_flight_.empty() && in_flight_.begin()->first <= now_) {
      deliver(in_flight_.extract(in_flight_.begin()).mapped());
    }
    server_->advance(now_);
  }
}

}  // namespace muster::test
