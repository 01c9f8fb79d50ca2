#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "model/fire/views.h"

namespace muster::fire {

/// How many fighters each fire gets.
using Allocation = std::vector<std::uint32_t>;

/// Fighters whose travel is measured from one cell.
struct Post {
  Cell cell;
  std::uint32_t fighters = 0;
};

/// What a central planner needs to know of the state.
struct Situation {
  std::vector<std::uint8_t> intensities;
  /// One for each fire, in order, and then one for each cell with fighters who are at none.
  std::vector<Post> posts;
  std::vector<std::uint32_t> post_of_fighter;  ///< Only if it was read from a state.

  std::size_t fires() const { return intensities.size(); }
  std::size_t fighters() const;
  /// Replaces the content and keeps the memory. The first `scouts` slots are left out.
  void read(const State& state, std::size_t scouts = 0);
};

/// Places the whole team while anything burns. Threads call it at once.
using Allocator = std::function<Allocation(const Situation&)>;

}  // namespace muster::fire
