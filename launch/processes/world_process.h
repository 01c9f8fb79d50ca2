#pragma once

#include <optional>
#include <string>

#include "launch/processes/child.h"
#include "launch/processes/link.h"
#include "model/job.h"
#include "proto/event_loop.h"
#include "proto/keys.h"

namespace muster {

/// The launcher's hold on the world's process: it passes the world's reports on to the job's
/// sinks, and if the world dies it starts another for the trials that remain.
class WorldProcess {
 public:
  WorldProcess(EventLoop& loop, const Job& job, std::size_t lanes, std::string endpoint, Keys keys);
  ~WorldProcess();

  /// Handles what has happened. Throws if the run has failed.
  void poll();

  /// Where it listens, once it does.
  const std::optional<std::string>& endpoint() const { return listening_; }
  bool done() const { return done_; }
  std::size_t retries() const { return retries_; }

 private:
  void start();
  void restart();
  void handle(std::string_view bytes);

  EventLoop& loop_;
  const Job& job_;
  std::size_t lanes_;
  std::string requested_endpoint_;
  Keys keys_;
  TrialSet remaining_;
  std::optional<Link> link_;
  std::optional<Child> child_;
  std::optional<std::string> listening_;
  std::string socket_file_;
  bool done_ = false;
  std::size_t retries_ = 0;
  double done_before_ = 0;  ///< By earlier worlds.
  double progress_ = 0;
  double died_at_ = -1;
  std::size_t deaths_in_a_row_ = 0;
};

/// The other side: serves the assignment that arrives on standard input, and reports back there.
void run_assigned_world(const Registry& registry);

}  // namespace muster
