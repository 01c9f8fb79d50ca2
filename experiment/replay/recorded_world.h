#pragma once

#include "model/domain.h"
#include "model/trial.h"

namespace muster {

/// Stands in for a world whose code a replay must not run. It repeats what the recording says, so
/// only the radio and the faults are put to the test.
class RecordedWorld : public World {
 public:
  /// `record` is always the tick that is being played.
  explicit RecordedWorld(const TickRecord& record) : record_(record) {}

  Point position(std::size_t agent) const override;
  bool in_sight(std::size_t from, std::size_t to) const override;
  void observe(std::span<Percepts> team) override;
  void describe(std::vector<float>& state) const override;
  const char* objection(std::size_t /*agent*/, std::span<const float> /*action*/) const override {
    return nullptr;
  }
  void step(const Moves& /*moves*/, Hearing& /*hearing*/) override { done_ = record_.last; }
  void hash(Digest& /*digest*/) const override {}
  bool done() const override { return done_; }
  Outcome outcome() const override;

 private:
  const TickRecord& record_;
  bool done_ = false;
};

}  // namespace muster
