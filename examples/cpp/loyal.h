#pragma once

#include "model/fire/physics.h"
#include "model/fire/views.h"
#include "model/mind.h"

namespace muster {

/// Stays with a burning fire by some chance, and otherwise draws another.
class Loyal : public Mind {
 public:
  Loyal(const Settings& settings, const Identity& who)
      : loyalty_(settings.number("fire.loyalty")), key_(who.key) {}

  void act(const Percept& percept, Reply reply) override {
    const fire::Observation seen(percept.observation);
    Random random(key_, purpose("loyal"), percept.tick);
    std::vector<fire::Cell> burning;
    for (std::size_t number = 0; number < seen.fires(); ++number) {
      const fire::Fire fire = seen.fire(number);
      if (fire.intensity > 0 && fire.cell == seen.post() && random.chance(loyalty_)) {
        return fire::aim(reply.action, seen.here(), fire.cell);
      }
      if (fire.intensity > 0) {
        burning.push_back(fire.cell);
      }
    }
    if (!burning.empty()) {
      fire::aim(reply.action, seen.here(), burning[random.below(burning.size())]);
    }
  }

 private:
  double loyalty_;
  RandomKey key_;
};

inline PolicySpec loyal_policy() {
  return {.domain = "fire",
          .name = "loyal",
          .help = "Tends to stay with a fire until it is out",
          .keys = {{.name = "fire.loyalty",
                    .preset = 0.5,
                    .help = "Chance that a fighter stays with its fire",
                    .low = 0,
                    .high = 1,
                    .shared = true}},
          .check =
              [](const Settings& settings) {
                fire::require_setting(settings, "loyal", {"global"}, "it teleports");
              },
          .build = build_minds<Loyal>};
}

}  // namespace muster
