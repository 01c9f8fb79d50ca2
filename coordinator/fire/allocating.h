#pragma once

#include <span>
#include <string>

#include "model/policy.h"
#include "planning/fire/reassignment.h"

namespace muster::fire {

/// A coordinator that decides how many fighters each fire gets. This class turns that into an order
/// for each fighter.
class AllocatingPolicy : public Policy {
 public:
  explicit AllocatingPolicy(const Settings& settings);

  void act(const Percepts& percepts, Replies& replies) override;
  /// A subclass that remembers anything of a lane overrides `reset`.
  bool resets() const override { return true; }

 private:
  virtual Allocation allocate(std::size_t lane, const Situation& situation) = 0;
  void give_orders(const State& state, const Allocation& allocation, std::span<float> orders);

  bool distance_matters_;
  std::size_t scouts_;  ///< They wait, since the coordinator sees everything.
  Situation situation_;
  Reassignment reassignment_;
  std::vector<Shipment> moves_;
  std::vector<std::size_t> next_move_;  ///< For each post.
};

/// The coordinator of a policy that is no more than an allocator.
PolicyFactory allocating_policy(const Settings& settings, Allocator allocator);

/// A central policy for fighters who teleport, still without its `build`.
PolicySpec teleporting_spec(const std::string& name, std::string help);

}  // namespace muster::fire
