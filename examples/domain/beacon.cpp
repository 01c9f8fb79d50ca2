// A whole domain as a plugin. docs/domains.md explains it, and says how to build and run it.
#include "caller.h"
#include "model/plugin.h"
#include "world.h"

namespace beacon {
namespace {

using muster::Settings;

constexpr const char* kDrawer = R"js(
makeDrawer = (trial) => {
  const size = trial.data.settings["beacon.size"];
  const plain = plainDrawer({ left: 0, top: 0, width: size, height: size });
  return {
    ...plain,
    key: "Blue discs are seekers. The orange disc is the beacon.",
    ground(scene) {
      plain.ground(scene);
      const { pen, camera, frame } = scene;
      pen.beginPath();
      traceCircle(pen, camera.spot(frame.state[0], frame.state[1]), camera.scale);
      fillPath(pen, COLOURS.orange);
    },
  };
};
)js";

muster::Rules rules(const Settings& settings) {
  const Config config(settings);
  return {.action_size = 2,
          .max_ticks = config.steps,
          .lane_bytes = 1024 + 64 * config.agents + 4 * config.steps,
          .setting = "square",
          .make_world = [config](muster::RandomKey key) {
            return std::make_unique<BeaconWorld>(config, key);
          }};
}

muster::Spaces spaces(const Settings& /*settings*/) {
  static constexpr std::array<Place, 5> kMoves{{{0, 0}, {1, 0}, {0, 1}, {-1, 0}, {0, -1}}};
  return {
      .observation_size = 4,
      .action_low = -1,
      .action_high = 1,
      .choices = [](std::size_t) { return kMoves.size(); },
      .decode = [](std::span<const float>, std::size_t choice,
                   std::span<float> action) { std::ranges::copy(kMoves[choice], action.begin()); }};
}

muster::DomainSpec domain() {
  return {.name = "beacon",
          .help = "Seekers gather at a beacon that shows only from nearby",
          .agent_noun = "seeker",
          .default_policy = "caller",
          .default_agents = 6,
          .keys = {{.name = "beacon.size",
                    .preset = 30.0,
                    .help = "Side of the square",
                    .low = 1,
                    .high = 1e4,
                    .shared = true},
                   {.name = "beacon.steps",
                    .kind = muster::Kind::kInteger,
                    .preset = 40,
                    .help = "Steps in a trial",
                    .low = 1,
                    .high = 1e6}},
          .columns = {"arrived"},
          .curve_label = "share at the beacon",
          .build = rules,
          .drawer = {.script = kDrawer},
          .spaces = spaces,
          .fallback = "caller",
          .small_scenario = {"agents=4", "beacon.size=15"}};
}

}  // namespace
}  // namespace beacon

MUSTER_PLUGIN(registry) {
  registry.add(beacon::domain());
  registry.add(muster::PolicySpec{.domain = "beacon",
                                  .name = "caller",
                                  .help = "Searches at random, and passes on where the beacon is",
                                  .build = muster::build_minds<beacon::Caller>});
}
