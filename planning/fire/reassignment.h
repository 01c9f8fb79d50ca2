#pragma once

#include "planning/fire/situation.h"
#include "planning/transportation.h"

namespace muster::fire {

/// Finds the moves, from posts to fires, that turn a situation into an allocation. Fighters whom
/// their own fire still needs stay: by the triangle inequality, that is never the longer way.
/// A plan is valid until the next call.
class Reassignment {
 public:
  /// The plan's cost is its length in cells.
  const TransportPlan& shortest(const Situation& situation,
                                std::span<const std::uint32_t> allocation);
  /// For when distance does not matter. It takes linear time, and its cost is left at 0.
  const TransportPlan& any(const Situation& situation, std::span<const std::uint32_t> allocation);

 private:
  void find_movers(const Situation& situation, std::span<const std::uint32_t> allocation);

  std::vector<std::uint32_t> sources_;  ///< Posts with fighters to spare.
  std::vector<std::uint32_t> spare_;
  std::vector<std::uint32_t> sinks_;  ///< Fires that lack fighters.
  std::vector<std::uint32_t> lacking_;
  std::vector<std::int32_t> distances_;
  Transportation transportation_;
  TransportPlan plan_;
};

}  // namespace muster::fire
