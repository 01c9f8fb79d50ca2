#pragma once

#include <span>

#include "base/descriptor.h"
#include "launch/processes/child.h"
#include "launch/processes/link.h"

namespace muster {

/// A small process that kills some process groups if this one dies, even of SIGKILL. Linux can
/// take our children along with us, but not the programs that they have started.
class GroupReaper {
 public:
  GroupReaper();

  /// Replaces the list of groups.
  void watch(std::span<const pid_t> groups);

 private:
  Descriptor list_;
  Link lifeline_;
  Child shell_;
};

}  // namespace muster
