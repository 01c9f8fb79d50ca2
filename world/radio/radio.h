#pragma once

#include <cstdint>
#include <vector>

#include "model/domain.h"
#include "model/scenario/scenario.h"
#include "model/trial.h"
#include "world/radio/loss.h"
#include "world/radio/reach_index.h"

namespace muster {

/// Judges broadcasts. It keeps nothing from one tick to the next, so one serves every lane.
class Radio : public Hearing {
 public:
  explicit Radio(const Scenario& scenario);

  /// Turns to one tick of one trial.
  void tune(const Space& space, RandomKey trial_key, std::uint32_t tick);

  /// Appends a verdict for each receiver within the sender's reach, ascending.
  void judge(std::uint32_t sender, std::vector<Delivery>& verdicts);

  /// Whether all that is within reach gets through.
  bool unhindered() const;
  bool perfect() const override;
  const Rows<std::uint32_t>& audible() override;

  std::uint32_t delay() const { return delay_; }
  std::size_t max_bytes() const { return max_bytes_; }

 private:
  std::span<const std::uint32_t> within_reach(std::uint32_t agent);
  Fate fate_before_loss(std::uint32_t sender, std::uint32_t receiver) const;

  const Scenario& scenario_;
  Loss loss_;
  std::uint32_t delay_;
  std::size_t max_bytes_;
  ReachIndex index_;

  const Space* space_ = nullptr;
  bool placed_ = false;
  std::vector<const FaultPlan::Cut*> cuts_;
  std::vector<Delivery> verdicts_;
  Rows<std::uint32_t> audible_;
};

}  // namespace muster
