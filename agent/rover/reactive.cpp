#include <algorithm>
#include <cmath>

#include "agent/rover/policies.h"
#include "model/rover/body.h"
#include "model/rover/layout.h"

namespace muster::rover {
namespace {

/// Keeps nothing between ticks, so one serves every lane.
class Reactive : public Policy {
 public:
  explicit Reactive(const Settings& settings)
      : speed_(Body(settings).speed),
        repulsion_(static_cast<float>(settings.number("rover.reactive.repulsion"))) {}

  void act(const Percepts& percepts, Replies& replies) override {
    for (std::size_t row = 0; row < percepts.size(); ++row) {
      move_for(Readings(percepts.observations[row]))
          .write(std::span(replies.actions).subspan(row * kActionSize));
    }
  }

  bool resets() const override { return true; }

 private:
  /// At full speed, and straight ahead if nothing pulls.
  Move move_for(Readings readings) const {
    Move pull;
    for (std::size_t quadrant = 0; quadrant < kQuadrants; ++quadrant) {
      const float strength = readings.pois(quadrant) - repulsion_ * readings.rovers(quadrant);
      pull.forward += strength * kQuadrantMiddles[quadrant].forward;
      pull.left += strength * kQuadrantMiddles[quadrant].left;
    }
    const float longer = std::max(std::abs(pull.forward), std::abs(pull.left));
    if (longer == 0) {
      return {speed_, 0};
    }
    return {pull.forward / longer * speed_, pull.left / longer * speed_};
  }

  float speed_;
  float repulsion_;
};

}  // namespace

PolicySpec reactive_policy() {
  return {.domain = "rover",
          .name = "reactive",
          .help = "A fixed rule: toward the POI readings and away from the rover readings",
          .keys = {{.name = "rover.reactive.repulsion",
                    .preset = 4.0,
                    .help = "Weight of the rover readings against the POI readings",
                    .low = -1e6,
                    .high = 1e6,
                    .shared = true}},
          .uses_radio = false,
          .build = [](const Settings& settings) -> PolicyFactory {
            return [rule = Reactive(settings)](const Seat& /*seat*/) {
              return std::make_unique<Reactive>(rule);
            };
          }};
}

}  // namespace muster::rover
