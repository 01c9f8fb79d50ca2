#pragma once

#include <cstdint>
#include <vector>

#include "model/scenario/scenario.h"
#include "model/trial.h"

namespace muster {

/// A second opinion on who hears whom. It is written from docs/radio.md and must never use
/// world/radio/, whose mistakes it is there to find.
class RadioJudge : private Space {
 public:
  RadioJudge(const Scenario& scenario, std::uint64_t trial);

  /// Turns to a tick. The world must stay as it is until the next call.
  void look(const Space& world, std::uint32_t tick);

  /// What would become of a message at each of its receivers that is within reach.
  FateRuns verdicts(std::uint32_t sender, std::uint32_t to = kEveryone) const;
  /// Whether every broadcast of this tick would reach everyone.
  bool flawless() const;

 private:
  /// A slot on the axis along which those within reach lie close together: x, or the group.
  using Mark = std::pair<double, std::uint32_t>;

  // The world's agents and the coordinator, for a radio model from outside.
  Point position(std::size_t slot) const override { return positions_[slot]; }
  bool in_sight(std::size_t from, std::size_t to) const override;
  std::int64_t group(std::size_t slot) const override;
  std::size_t walls(Point from, Point to) const override { return world_->walls(from, to); }

  double mark_of(std::uint32_t slot) const;
  /// A superset of those within reach, ascending.
  std::vector<std::uint32_t> near(std::uint32_t sender) const;
  bool within_reach(std::uint32_t sender, std::uint32_t receiver) const;
  bool is_cut(std::uint32_t sender, std::uint32_t receiver) const;
  bool is_lost(std::uint32_t sender, std::uint32_t receiver) const;
  bool has_faded(std::uint32_t sender, std::uint32_t receiver) const;
  Fate fate(std::uint32_t sender, std::uint32_t receiver) const;

  const Scenario& scenario_;
  RandomKey trial_key_;
  Reach reach_;
  Clearance clearance_;
  Fading fading_;
  double range_;
  double loss_;
  double burst_;

  const Space* world_ = nullptr;
  std::uint32_t tick_ = 0;
  std::vector<Point> positions_;
  std::vector<Mark> axis_;
};

}  // namespace muster
