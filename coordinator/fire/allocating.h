#pragma once

#include <span>
#include <string>

#include "model/policy.h"
#include "planning/fire/reassignment.h"

namespace muster::fire {

/// Turns allocations into an order for each fighter.
class Marshal {
 public:
  explicit Marshal(const Settings& settings);

  /// `situation` was read from `state`.
  void give_orders(const State& state, const Situation& situation, const Allocation& allocation,
                   std::span<float> orders);

 private:
  bool distance_matters_;
  Reassignment reassignment_;
  std::vector<Shipment> moves_;
  std::vector<std::size_t> next_move_;  ///< For each post.
};

/// The coordinator of a policy that is no more than an allocator.
PolicyFactory allocating_policy(const Settings& settings, Allocator allocator);

/// A central policy for fighters who teleport, still without its `build`.
PolicySpec teleporting_spec(const std::string& name, std::string help);

}  // namespace muster::fire
