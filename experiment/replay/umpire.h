#pragma once

#include <cstdint>
#include <vector>

#include "model/scenario/scenario.h"
#include "model/trial.h"

namespace muster {

/// A second opinion on who hears whom. It is written from the radio's definition in
/// docs/pictures.md and must never use world/radio/, whose mistakes it is there to find.
class Umpire {
 public:
  Umpire(const Scenario& scenario, std::uint64_t trial);

  /// Turns to a tick. The space must stay as it is until the next call.
  void look(const Space& space, std::uint32_t tick);

  /// What would become of a broadcast at each receiver within the sender's reach, ascending.
  void rule(std::uint32_t sender, std::vector<Delivery>& rulings) const;
  /// Whether every broadcast of this tick would reach everyone.
  bool flawless() const;

 private:
  /// An agent on the axis along which those within reach lie close together: x, or the group.
  using Mark = std::pair<double, std::uint32_t>;

  bool within_reach(std::uint32_t sender, std::uint32_t receiver) const;
  bool is_cut(std::uint32_t sender, std::uint32_t receiver) const;
  bool is_lost(std::uint32_t sender, std::uint32_t receiver) const;
  Fate fate(std::uint32_t sender, std::uint32_t receiver) const;
  double mark_of(std::uint32_t agent) const;

  const Scenario& scenario_;
  RandomKey trial_key_;
  Reach reach_;
  Clearance clearance_;
  double range_;
  double loss_;
  double burst_;

  const Space* space_ = nullptr;
  std::uint32_t tick_ = 0;
  std::vector<Point> positions_;
  std::vector<Mark> axis_;
};

}  // namespace muster
