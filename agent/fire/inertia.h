#pragma once

#include <cstdint>

#include "model/random.h"

namespace muster::fire {

/// Fighters who give way to each other at the same moment could do so for ever. So the more often
/// one has changed its mind since it last saw an aim done, the likelier it is to stand firm.
class Inertia {
 public:
  explicit Inertia(RandomKey key) : key_(key) {}

  bool stands_firm(std::uint32_t tick) const {
    return turns_ > kFreeTurns &&
           !Random(key_, purpose("stand firm"), tick).chance(kFreeTurns / turns_);
  }
  void note(bool aim_is_done, bool changes_aim) {
    turns_ = aim_is_done ? 0 : turns_ + (changes_aim ? 1 : 0);
  }

 private:
  static constexpr double kFreeTurns = 3;

  RandomKey key_;
  std::uint32_t turns_ = 0;
};

}  // namespace muster::fire
