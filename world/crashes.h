#pragma once

#include <cstdint>
#include <vector>

#include "model/scenario/scenario.h"

namespace muster {

/// Who is down in one trial, by the scenario's random crashes.
class Crashes {
 public:
  Crashes(const Scenario& scenario, RandomKey trial_key);

  /// Draws the crashes of a tick. Call it for each tick in turn.
  void draw(std::uint32_t tick);
  /// In the tick that was drawn last.
  bool is_down(std::size_t slot) const { return !back_.empty() && tick_ < back_[slot]; }

 private:
  const FaultPlan* plan_;
  RandomKey key_;
  std::uint32_t tick_ = 0;
  std::vector<std::uint64_t> back_;  ///< When each slot's last crash ends. Empty without any.
};

/// Whether crashes make the slot's policy sit out ticks in single lanes: its own crashes, or those
/// of the coordinator whose orders it takes.
bool needs_resets(const Scenario& scenario, std::size_t slot);

/// Throws InputError that names a slot which needs resets and whose policy has none.
[[noreturn]] void refuse_without_resets(const Scenario& scenario, std::size_t slot);

}  // namespace muster
