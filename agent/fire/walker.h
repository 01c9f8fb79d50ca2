#pragma once

#include <vector>

#include "agent/fire/world_view.h"
#include "model/random.h"
#include "planning/fire/roads.h"

namespace muster::fire {

/// A fighter's legs. Its methods return the cell that the next action names.
class Walker {
 public:
  /// Takes in all of the thesis's city, and keeps the cost of a stroll the same on any map.
  static constexpr int kLongestStroll = 64;

  Walker(const Roads& roads, int speed, RandomKey key)
      : roads_(roads), city_(roads.city()), speed_(speed), key_(key), navigator_(roads, speed) {}

  Navigator& navigator() { return navigator_; }

  /// Walks to the fire, or fights it.
  Cell attack(std::uint32_t fire, Cell here, std::uint32_t tick, WorldView& view);
  /// Walks to one random street after another.
  Cell wander(Cell here, std::uint32_t tick, int radius = kLongestStroll);

 private:
  const Roads& roads_;
  const City& city_;
  int speed_;
  RandomKey key_;
  Navigator navigator_;
  std::vector<Cell> stroll_;  ///< From the destination back to where the fighter should be.
};

}  // namespace muster::fire
