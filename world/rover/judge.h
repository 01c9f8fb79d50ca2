#pragma once

#include <span>
#include <vector>

#include "model/domain.h"
#include "world/rover/field.h"
#include "world/rover/kernels.h"

namespace muster::rover {

/// Works out the team's G and each rover's reward, for one step or for the steps of an episode.
/// Each POI counts once, in the step where it is worth most. The POIs must not change in between.
class Judge {
 public:
  /// Both must outlive it.
  Judge(const Config& config, Field& field);

  /// Adds the field, as it is now, to the steps to be judged.
  void add_step(Hearing& hearing);
  /// Equation 5.
  double global() const;
  /// Random rewards come from `key` and `tick`. A rover that is down now gets 0.
  void reward(RandomKey key, std::uint32_t tick, std::vector<float>& rewards);
  void forget_steps() { count_ = 0; }

 private:
  struct Step {
    std::vector<Rover> rovers;    ///< Those that are down lie infinitely far away.
    std::vector<float> ranks;     ///< By POI, its `coupling + 1` smallest distances to a rover.
    Rows<std::uint32_t> audible;  ///< Without rows where every rover counts the whole team.
  };

  std::span<const Step> steps() const { return {steps_.data(), count_}; }
  void rank_rovers(std::vector<float>& ranks);
  void gather(std::span<const Spot> block, const Step& step, BlockStep& gathered) const;
  std::span<const Spot> pois_that_matter(std::span<const Spot> block);
  void reward_all(RandomKey key, std::uint32_t tick, std::vector<float>& rewards);
  Column reward_block(std::span<const Spot> block);

  const Config& config_;
  Field& field_;
  Metric metric_;
  std::vector<Step> steps_;  ///< The first `count_` are in use. The rest keep their memory.
  std::size_t count_ = 0;
  std::vector<float> best_sums_;  ///< By POI, the smallest sum of its observers' distances.
  std::vector<BlockStep> block_steps_;
  std::vector<Spot> counted_;
};

}  // namespace muster::rover
