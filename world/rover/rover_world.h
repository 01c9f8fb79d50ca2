#pragma once

#include "model/array_world.h"
#include "world/rover/judge.h"
#include "world/rover/scorecard.h"

namespace muster::rover {

/// It refuses no move: learning libraries send some that are too long, and expect them clamped.
class RoverWorld final : public ArrayWorld {
 public:
  RoverWorld(const Config& config, RandomKey key);

  Point position(std::size_t agent) const override { return field_.position(agent); }
  void observe_into(std::span<float> observations, std::span<float> rewards) override;
  void describe(std::vector<float>& row) const override;
  void set_down(std::span<const std::uint8_t> down) override;
  void step(const Moves& moves, Hearing& hearing) override;
  void hash(Digest& digest) const override;
  bool done() const override { return now_ >= config_.steps; }
  Outcome outcome() const override { return scorecard_.outcome(); }
  std::unique_ptr<WorldBatch> batch(std::span<ArrayWorld* const> worlds) override;

 private:
  friend class SideBySide;

  void leave_batch();
  void put_down(std::span<const std::uint8_t> down);
  void add_noise(std::span<float> observations);
  void start_period();
  void place_rovers();
  void replace_pois(double chance);

  const Config& config_;
  RandomKey key_;
  std::uint32_t now_ = 0;
  double ceiling_ = 0;
  std::uint64_t poi_digest_ = 0;
  Scorecard scorecard_;
  /// While a batch steps this world, its first rover's readings and reward there. The grid of
  /// rovers is then out of date.
  const float* batch_readings_ = nullptr;
  const float* batch_rewards_ = nullptr;
  Field field_;
  Judge judge_;
  std::vector<float> rewards_;
  /// Who was down as the tick began. A rover that misses its deadline shows only in the step.
  std::vector<std::uint8_t> known_down_;
  std::vector<float> uniforms_;
};

}  // namespace muster::rover
