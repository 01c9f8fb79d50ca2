#include "agent/fire/boltzmann.h"
#include "agent/fire/policies.h"
#include "agent/fire/world_view.h"
#include "model/mind.h"

namespace muster::fire {
namespace {

struct Shared {
  explicit Shared(const Settings& settings)
      : physics(settings),
        draws_out_fires(settings.flag("fire.draws_out_fires")),
        boltzmann(settings, physics, draws_out_fires),
        explore(settings.number("fire.explore")),
        quota(quota_of(settings, WorldView::kOverhead, sizeof(Report))) {}

  Physics physics;
  bool draws_out_fires;
  Boltzmann boltzmann;
  double explore;
  std::size_t quota;
};

/// Section 5.4 of the thesis.
class Collaborative : public Mind {
 public:
  Collaborative(const Shared& shared, const Identity& who)
      : shared_(shared),
        key_(who.key),
        scout_(shared.physics.is_scout(who.slot)),
        view_(shared.physics, who.slot) {}

  void act(const Percept& percept, Reply reply) override {
    const Observation seen(percept.observation);
    view_.see(percept);
    if (fought_ && percept.tick == fought_at_ + 1) {
      view_.confirm(*fought_, percept.tick);
    }
    for (const Message& message : percept.inbox) {
      view_.hear(message);
    }
    view_.tell(reply.message, shared_.quota, seen.here(), percept.tick);

    const City& city = shared_.physics.city;
    Random random(key_, purpose("choice"), percept.tick);
    // A scout explores and visits a fire in turn, since only there can it tell what it saw.
    const bool explores = scout_ ? seen.post().has_value() : random.chance(shared_.explore);
    const std::optional<Cell> fire = explores ? std::nullopt : draw_fire(seen.origin(), random);
    fought_ = fire ? std::optional(city.index(*fire)) : std::nullopt;
    fought_at_ = percept.tick;
    if (fire) {
      aim(reply.action, seen.here(), *fire);
    } else if (explores || scout_ || !shared_.draws_out_fires) {
      aim(reply.action, seen.here(),
          city.cell(city.streets()[random.below(city.streets().size())]));
    }
  }

 private:
  std::optional<Cell> draw_fire(Cell origin, Random& random) const {
    const std::vector<Report>& reports = view_.reports();
    const auto fire = [&](std::size_t number) {
      return Fire{shared_.physics.city.cell(reports[number].id), reports[number].intensity};
    };
    return shared_.boltzmann.draw(origin, reports.size(), fire, random);
  }

  const Shared& shared_;
  RandomKey key_;
  bool scout_;
  WorldView view_;
  std::optional<std::uint32_t> fought_;
  std::uint32_t fought_at_ = 0;
};

std::vector<Key> keys() {
  std::vector<Key> keys = Boltzmann::keys();
  keys.push_back({.name = "fire.explore",
                  .preset = 0.1,
                  .help = "Chance that a collaborative fighter jumps to a random street",
                  .low = 0,
                  .high = 1,
                  .shared = true});
  keys.push_back({.name = "fire.draws_out_fires",
                  .kind = Kind::kFlag,
                  .preset = false,
                  .help = "Whether known fires that are out stay in a collaborative fighter's "
                          "draw; it then explores by fire.explore alone",
                  .shared = true});
  return keys;
}

}  // namespace

PolicySpec collaborative_policy() {
  return {.domain = "fire",
          .name = "collaborative",
          .help = "Fighters see only nearby, trade world views at fires, and explore at random",
          .keys = keys(),
          .defaults = {{"fire.setting", "local"}, {"fire.travel.model", "fatigue"}},
          .derive = Boltzmann::constants({0.3246, 0.068}, {0.712, 0.023}),
          .check =
              [](const Settings& settings) {
                require_setting(settings, "collaborative", {"local", "global"}, "teleports");
              },
          .warning = warn_if_mute("collaborative", WorldView::kOverhead),
          .build = build_minds<Collaborative, Shared>};
}

}  // namespace muster::fire
