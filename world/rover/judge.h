#pragma once

#include <span>
#include <vector>

#include "model/domain.h"
#include "world/rover/field.h"
#include "world/rover/kernels.h"

namespace muster::rover {

/// Works out the team's G and each rover's reward, for one step.
class Judge {
 public:
  /// Both must outlive it.
  Judge(const Config& config, Field& field);

  /// Equation 5 for the field as it is now. Call it before `reward`.
  double global();
  /// Random rewards come from `key` and `tick`.
  void reward(Hearing& hearing, RandomKey key, std::uint32_t tick, std::vector<float>& rewards);

 private:
  // `audible` is null where the radio sets no limit.
  std::span<const Spot> pois_that_matter(std::span<const Spot> block,
                                         const Rows<std::uint32_t>* audible);
  void gather_heard(std::span<const Spot> block, const Rows<std::uint32_t>& audible);
  Column reward_block(std::span<const Spot> block, const Rows<std::uint32_t>* audible);

  const Config& config_;
  Field& field_;
  Metric metric_;
  double global_ = 0;
  std::vector<float> ranks_;  ///< By POI, its `coupling + 1` smallest distances to a rover.
  std::vector<Pairs> heard_;
  std::vector<Spot> counted_;
};

}  // namespace muster::rover
