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

  /// Does what the scoring asks for once `now` steps are done, and sets the rewards. Returns
  /// whether a round has ended, whose G is then `global`.
  bool judge_step(std::uint32_t now, Hearing& hearing, RandomKey key, std::vector<float>& rewards);

  /// Adds the field, as it is now, to the steps to be judged. After the `last` of them, the field
  /// must stay as it is until they have been rewarded.
  void add_step(Hearing& hearing, bool last);
  /// Equation 5.
  double global(std::size_t trial = 0) const;
  /// Random rewards, which are for one trial only, come from `key` and `tick`. A rover that is down
  /// now gets 0.
  void reward(RandomKey key, std::uint32_t tick, std::vector<float>& rewards);

 private:
  struct Step {
    Ranks ranks;
    Rows<std::uint32_t> audible;  ///< Without rows where every rover counts the whole team.
    /// Empty in the last step, unless a rover hears only some. Those that are down lie infinitely
    /// far away.
    std::vector<Rover> rovers;
  };

  /// What a `BlockStep` points to.
  struct Gathered {
    Pairs places;
    std::vector<Pairs> others;
  };

  std::span<const Step> steps() const { return {steps_.data(), count_}; }
  void keep_rovers(Step& step) const;
  BlockStep gather(Block block, const Step& step, Gathered& room) const;
  static void gather_heard(std::span<const std::uint32_t> ids, const Step& step,
                           std::vector<Pairs>& others);
  const Spots& pois_that_matter(Block block);
  void reward_block(Block block, Column& rewards);

  const Config& config_;
  Field& field_;
  Metric metric_;
  std::vector<Step> steps_;  ///< The first `count_` are in use. The rest keep their memory.
  std::size_t count_ = 0;
  bool complete_ = false;  ///< Whether the next step starts another round.
  std::vector<BlockStep> block_steps_;
};

}  // namespace muster::rover
