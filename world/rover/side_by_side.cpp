#include "world/rover/side_by_side.h"

#include <cstring>
#include <deque>

#include "world/rover/rover_world.h"

namespace muster::rover {

/// `kBlock` worlds, copied into one field. They keep their own states and scores up to date.
class SideBySide : private Hearing {
 public:
  SideBySide(const Config& config, std::span<ArrayWorld* const> worlds)
      : config_(config),
        field_(config, Layout::kManyTrials),
        judge_(config, field_),
        actions_(field_.state.rovers.size() * kActionSize),
        readings_(field_.state.rovers.size() * kObservationSize),
        rewards_(field_.state.rovers.size()) {
    for (ArrayWorld* world : worlds) {
      worlds_.push_back(static_cast<RoverWorld*>(world));
    }
    copy_states();
  }

  void step(std::uint32_t tick, const float* actions) {
    const std::size_t rovers = config_.rovers;
    const std::size_t trials = worlds_.size();
    for (std::size_t id = 0; id < rovers; ++id) {
      float* own = &actions_[id * kBlock * kActionSize];
#pragma GCC unroll 4
      for (std::size_t trial = 0; trial < trials; ++trial) {
        std::memcpy(own + trial * kActionSize, actions + (trial * rovers + id) * kActionSize,
                    kActionSize * sizeof(float));
      }
    }
    field_.drive(config_, actions_);
    const std::uint32_t now = tick + 1;
    const bool round_ends = judge_.judge_step(now, *this, 0, rewards_);
    for (std::size_t trial = 0; trial < trials; ++trial) {
      update(*worlds_[trial], trial, now, round_ends);
    }
    if (config_.starts_period(now)) {
      std::ranges::for_each(worlds_, &RoverWorld::start_period);
      copy_states();
    }
    field_.read_sensors(config_, readings_);
  }

 private:
  bool perfect() const override { return true; }
  const Rows<std::uint32_t>& audible() override { throw std::logic_error("everyone hears all"); }

  void copy_states() {
    for (std::size_t trial = 0; trial < worlds_.size(); ++trial) {
      const State& state = worlds_[trial]->field_.state;
      for (std::size_t id = 0; id < config_.rovers; ++id) {
        field_.state.rovers[id * kBlock + trial] = state.rovers[id];
      }
      for (std::size_t id = 0; id < config_.pois; ++id) {
        field_.state.pois[id * kBlock + trial] = state.pois[id];
      }
    }
    field_.index_rovers();
    field_.index_pois();
  }

  void update(RoverWorld& world, std::size_t trial, std::uint32_t now, bool round_ends) {
    const Rover* moved = &field_.state.rovers[trial];
    for (Rover& rover : world.field_.state.rovers) {
      rover = *moved;
      moved += kBlock;
    }
    world.now_ = now;
    world.batch_readings_ = &readings_[trial * kObservationSize];
    world.batch_rewards_ = &rewards_[trial];
    if (round_ends) {
      world.scorecard_.add_round(judge_.global(trial), world.ceiling_);
    }
  }

  const Config& config_;
  std::vector<RoverWorld*> worlds_;
  Field field_;
  Judge judge_;
  std::vector<float> actions_;
  std::vector<float> readings_;
  std::vector<float> rewards_;
};

namespace {

constexpr std::size_t kLargestTeam = 32;
constexpr std::size_t kMostPois = 64;

class RoverBatch final : public WorldBatch {
 public:
  RoverBatch(const Config& config, std::span<ArrayWorld* const> worlds)
      : block_floats_(kBlock * config.rovers * kActionSize) {
    for (std::size_t first = 0; first < worlds.size(); first += kBlock) {
      blocks_.emplace_back(config, worlds.subspan(first, std::min(kBlock, worlds.size() - first)));
    }
  }

  void step(std::uint32_t tick, std::span<const float> actions) override {
    for (std::size_t block = 0; block < blocks_.size(); ++block) {
      blocks_[block].step(tick, &actions[block * block_floats_]);
    }
  }

 private:
  std::size_t block_floats_;
  std::deque<SideBySide> blocks_;
};

}  // namespace

std::unique_ptr<WorldBatch> batch_of(const Config& config, std::span<ArrayWorld* const> worlds) {
  const std::size_t lanes = (worlds.size() + kBlock - 1) / kBlock * kBlock;
  const bool pays =
      config.rovers <= kLargestTeam && config.pois <= kMostPois && 4 * worlds.size() >= 3 * lanes;
  // The steps of an episode must stay with its world, and random rewards need each trial's key.
  if (!pays || config.scoring == Scoring::kBest || config.reward == Reward::kRandom) {
    return nullptr;
  }
  return std::make_unique<RoverBatch>(config, worlds);
}

}  // namespace muster::rover
