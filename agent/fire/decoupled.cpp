#include "agent/fire/boltzmann.h"
#include "agent/fire/policies.h"
#include "model/fire/views.h"
#include "model/mind.h"

namespace muster::fire {
namespace {

struct Shared : Boltzmann {
  explicit Shared(const Settings& settings) : Boltzmann(settings, Physics(settings)) {}
};

class Decoupled : public Mind {
 public:
  Decoupled(const Boltzmann& boltzmann, const Identity& who)
      : boltzmann_(boltzmann), key_(who.key) {}

  void act(const Percept& percept, Reply reply) override {
    const Observation seen(percept.observation);
    Random random(key_, purpose("choice"), percept.tick);
    const auto fire = [&](std::size_t number) { return seen.fire(number); };
    aim(reply.action, seen.here(),
        boltzmann_.draw(seen.origin(), seen.fires(), fire, random).value_or(seen.here()));
  }

 private:
  const Boltzmann& boltzmann_;
  RandomKey key_;
};

}  // namespace

PolicySpec decoupled_policy() {
  return {.domain = "fire",
          .name = "decoupled",
          .help = "Each fighter sees every fire and draws one by its rating, without talking",
          .keys = Boltzmann::keys(),
          .uses_radio = false,
          .defaults = {{"fire.setting", "global"}, {"fire.travel.model", "fatigue"}},
          .derive = Boltzmann::constants({0.51, 0.34}, {0.49, 0.22}),
          .check =
              [](const Settings& settings) {
                require_setting(settings, "decoupled", {"global"}, "sees every fire and teleports");
              },
          .build = build_minds<Decoupled, Shared>};
}

}  // namespace muster::fire
