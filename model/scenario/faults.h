#pragma once

#include <cstdint>
#include <limits>
#include <vector>

#include "model/scenario/settings.h"

namespace muster {

/// The ticks from `at` up to, but without, `back`.
struct Outage {
  std::uint32_t at = 0;
  std::uint32_t back = std::numeric_limits<std::uint32_t>::max();

  bool covers(std::uint32_t tick) const { return at <= tick && tick < back; }
};

/// The scenario's planned faults.
struct FaultPlan {
  struct Kill {
    std::size_t slot = 0;  ///< The coordinator's slot is the team's size.
    Outage outage;
  };
  /// No message passes between groups. Agents in no listed group form one more.
  struct Cut {
    std::vector<std::uint32_t> group_of;
    Outage outage;
  };
  /// In each trial on its own, each live slot from `first` up to `end` fails at `rate` a tick.
  struct Crash {
    std::size_t first = 0;
    std::size_t end = 0;
    double rate = 0;
    std::uint32_t down = std::numeric_limits<std::uint32_t>::max();  ///< Ticks until it is back.
    Outage window;                                                   ///< When it may fail.
  };

  std::vector<Kill> kills;
  std::vector<Cut> cuts;
  std::vector<Crash> crashes;

  bool dead(std::size_t slot, std::uint32_t tick) const;
  bool may_crash(std::size_t slot) const;
  /// The latest `at`; 0 without faults.
  std::uint32_t latest_start() const;
};

/// Reads and checks the `faults` key.
FaultPlan read_faults(const Settings& settings, const std::string& agent_noun,
                      bool has_coordinator);

}  // namespace muster
