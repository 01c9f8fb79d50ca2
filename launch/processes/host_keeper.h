#pragma once

#include <optional>

#include "base/descriptor.h"
#include "launch/processes/link.h"
#include "launch/processes/placement.h"
#include "model/job.h"
#include "proto/event_loop.h"
#include "proto/keys.h"

namespace muster {

/// Keeps one `muster agent` or `muster coordinator` running, here or on another machine.
class HostKeeper {
 public:
  HostKeeper(HostPlan plan, Keys keys, Seconds now);

  /// Throws if it has failed in a way that another start would not mend.
  void poll(const Job& job, Seconds now);

  void hang_up() const { link_->hang_up(); }
  Child& child() { return *child_; }

 private:
  void start(Seconds now);
  /// Reports how the host ended, and returns how long to wait before its next start.
  Seconds pause_after_exit(const Job& job, Seconds lifetime);

  HostPlan plan_;
  Keys keys_;
  std::optional<Link> link_;
  std::optional<Descriptor> output_;
  std::optional<Child> child_;
  Seconds started_at_ = 0;
  Seconds restart_at_ = 0;
  int short_lives_ = 0;  ///< In a row.
  int moves_ = 0;
};

}  // namespace muster
