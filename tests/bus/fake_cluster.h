#pragma once

#include <list>
#include <map>
#include <memory>
#include <set>
#include <string>

#include "agent/host.h"
#include "agent/worker.h"
#include "world/server/server.h"

namespace muster::test {

/// The world, hosts and workers in one process, on a fake network and clock. While the storm lasts,
/// frames are lost, late and repeated, and processes crash and stall, all as the seed dictates.
class FakeCluster {
 public:
  FakeCluster(const Job& job, std::uint64_t seed);

  /// Runs the job to its end. Throws what the server throws, or if the run stalls in calm weather.
  void run();

  /// How often each kind of trouble happened, and each line that the world logged.
  std::map<std::string, std::size_t> events;
  /// Every first number of an action that any process computed, by slot and tick.
  std::map<std::pair<std::size_t, std::uint32_t>, std::set<float>> computed;

 private:
  struct FakeWorker {
    Worker worker;
    std::size_t slot = 0;
    Seconds resend_at = 0;
    Seconds stalled_until = 0;
  };
  struct FakeHost {
    std::string peer;
    std::unique_ptr<Host> host;
    std::map<std::uint64_t, FakeWorker> workers;
    Seconds status_at = 0;
    Seconds cut_until = 0;
  };
  struct Frame {
    bool to_world;
    std::string peer;
    std::string bytes;
  };

  void start_world();
  void start_host(bool coordinator, std::size_t capacity);
  void send(Frame frame);
  void deliver(const Frame& frame);
  void deliver_to_worker(FakeWorker& worker, const Frame& frame);
  void keep_time(FakeHost& host);
  void make_trouble();
  bool happens(const char* what, double chance);

  Job job_;
  TrialSet remaining_;
  Random random_;
  Seconds now_ = 0;
  Seconds storm_end_;
  std::size_t crashes_left_ = 2;
  std::unique_ptr<Server> server_;
  std::list<FakeHost> hosts_;
  std::multimap<Seconds, Frame> in_flight_;
};

}  // namespace muster::test
