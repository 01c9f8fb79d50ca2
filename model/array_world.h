#pragma once

#include <memory>
#include <span>
#include <vector>

#include "model/domain.h"

namespace muster {

/// Steps several worlds of a scenario at once, just as each would step with nobody absent and a
/// perfect radio. All of them must end in the same tick.
class WorldBatch {
 public:
  virtual ~WorldBatch() = default;
  /// `actions` holds those of one world after the other.
  virtual void step(std::uint32_t tick, std::span<const float> actions) = 0;
};

/// A world whose observations all have one size, and in which every finite action is legal. It can
/// be played straight from arrays, which makes a small team's step much cheaper.
class ArrayWorld : public World {
 public:
  explicit ArrayWorld(std::size_t observation_size) : observation_size_(observation_size) {}

  std::size_t observation_size() const { return observation_size_; }
  /// Writes each agent's observation and reward, one agent after the other. Until the next step it
  /// always writes the same.
  virtual void observe_into(std::span<float> observations, std::span<float> rewards) = 0;
  /// Optional: a faster way to step these new worlds, of which this is the first. Once one of them
  /// has been told who is down or has stepped alone, the batch is not used again.
  virtual std::unique_ptr<WorldBatch> batch(std::span<ArrayWorld* const> /*worlds*/) {
    return nullptr;
  }

  void observe(std::span<Percepts> team) final;
  const char* objection(std::size_t /*agent*/, std::span<const float> /*action*/) const final {
    return nullptr;
  }

 private:
  std::size_t observation_size_;
};

}  // namespace muster
