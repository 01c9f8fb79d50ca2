#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "model/random.h"
#include "model/scenario/settings.h"
#include "world/radio/link.h"

namespace muster {

/// Draws which links lose their message in a tick. It keeps no state for a pair of agents, so any
/// tick of any trial can be asked for, at a cost that does not depend on `radio.burst`.
class Loss {
 public:
  explicit Loss(const Settings& settings);

  bool possible() const { return chance_ > 0; }
  /// Turns to one tick of one trial.
  void tune(RandomKey trial_key, std::uint32_t tick);
  /// Turns each `kDelivered` on a link that is lost into `kLoss`.
  void apply(std::span<Link> verdicts) const;

 private:
  /// For at most a vector's worth of verdicts.
  void apply_independent(std::span<Link> verdicts) const;
  /// The ticks between two draws of a link's state, up to the size of `lasting_`.
  std::int64_t gap(double uniform) const;
  bool lost_in_burst(const Link& link) const;

  double chance_;
  /// With bursts a link keeps its state, lost or not, until it is drawn again. Entry k is the
  /// chance that it lasts more than k ticks. The size is a power of two, for `gap`'s search.
  std::vector<double> lasting_;

  RandomKey key_ = 0;
  std::uint32_t tick_ = 0;
};

}  // namespace muster
