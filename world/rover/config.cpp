#include "world/rover/config.h"

#include <algorithm>
#include <array>
#include <limits>

namespace muster::rover {
namespace {

/// In the order of `Reward`.
constexpr std::array<std::string_view, 5> kRewardNames{"D", "G", "P", "random", "D++"};

/// Within these, single precision resolves a step and no square overflows or vanishes.
constexpr double kShortest = 1e-3;
constexpr double kLongest = 1e5;

Reward reward_named(std::string_view name) {
  return static_cast<Reward>(std::ranges::find(kRewardNames, name) - kRewardNames.begin());
}

float limit(const Settings& settings, std::string_view key) {
  const auto distance = static_cast<float>(settings.number(key));
  return distance == 0 ? std::numeric_limits<float>::infinity() : distance;
}

}  // namespace

Config::Config(const Settings& settings)
    : Body(settings),
      rovers(settings.count("agents")),
      pois(settings.count("rover.pois")),
      steps(static_cast<std::uint32_t>(settings.count("rover.steps"))),
      reward(reward_named(settings.text("rover.reward"))),
      size(static_cast<float>(settings.number("rover.size"))),
      noise(static_cast<float>(settings.number("rover.noise"))),
      churn(settings.number("rover.churn")),
      min_value(settings.number("rover.min_value")),
      max_value(settings.number("rover.max_value")),
      scattered(settings.text("rover.start") == "random"),
      observation_radius(limit(settings, "rover.observation_radius")),
      sensor_range(limit(settings, "rover.sensor_range")) {}

std::vector<Key> domain_keys() {
  return {
      {.name = "rover.pois",
       .kind = Kind::kInteger,
       .help = "Points of interest (POIs); by default as many as agents",
       .low = 1,
       .high = 1'000'000,
       .shared = true},
      {.name = "rover.reward",
       .kind = Kind::kChoice,
       .preset = "D",
       .help = "What each rover is rewarded with",
       .choices = {kRewardNames.begin(), kRewardNames.end()},
       .shared = true},
      {.name = "rover.steps",
       .kind = Kind::kInteger,
       .preset = 3000,
       .help = "Steps in a trial; the last fifth are scored",
       .low = 1,
       .high = 1'000'000'000},
      {.name = "rover.size",
       .preset = 75.0,
       .help = "Side of the square world",
       .low = kShortest,
       .high = kLongest},
      {.name = "rover.start",
       .kind = Kind::kChoice,
       .preset = "center",
       .help = "Where the rovers start",
       .choices = {"center", "random"}},
      {.name = "rover.episodic",
       .kind = Kind::kFlag,
       .preset = false,
       .help = "Whether each period starts afresh, with the rovers at the start and all POIs new",
       .shared = true},
      {.name = "rover.period",
       .kind = Kind::kInteger,
       .preset = 15,
       .help = "Steps between changes of the POIs, in an episode, and in one try of `evolve`",
       .low = 1,
       .high = 1'000'000'000,
       .shared = true},
      {.name = "rover.churn",
       .preset = 0.025,
       .help = "Chance that a POI is replaced at the end of a period; an episode replaces all",
       .low = 0,
       .high = 1},
      {.name = "rover.min_value",
       .preset = 3.0,
       .help = "Lowest value of a POI",
       .low = kShortest,
       .high = kLongest},
      {.name = "rover.max_value",
       .preset = 5.0,
       .help = "Highest value of a POI",
       .low = kShortest,
       .high = kLongest},
      {.name = "rover.noise",
       .preset = 0.0,
       .help = "Each reading is multiplied by a uniform number within this much of 1",
       .low = 0,
       .high = 1},
      {.name = "rover.speed",
       .preset = 1.5,
       .help = "Longest move along each axis of the rover's own frame",
       .low = kShortest,
       .high = kLongest,
       .shared = true},
      {.name = "rover.min_distance",
       .preset = 5.0,
       .help = "Coming closer than this to a POI adds nothing",
       .low = kShortest,
       .high = kLongest,
       .shared = true},
      {.name = "rover.coupling",
       .kind = Kind::kInteger,
       .preset = 1,
       .help = "Rovers that must observe a POI at once",
       .low = 1,
       .high = kMaxCoupling,
       .shared = true},
      {.name = "rover.observation_radius",
       .preset = 0.0,
       .help = "Farthest that a rover observes a POI from; 0 for no limit",
       .low = 0,
       .high = 10 * kLongest,
       .shared = true},
      {.name = "rover.sensor_range",
       .help = "Farthest that the sensors reach; 0 for no limit; by default the observation radius",
       .low = 0,
       .high = 10 * kLongest,
       .shared = true},
      {.name = "rover.frozen",
       .kind = Kind::kFlag,
       .preset = false,
       .help = "Whether learners only use what they know, without exploring or learning",
       .shared = true},
  };
}

void prepare_settings(Settings& settings) {
  settings.suggest("rover.pois", settings.at("agents"));
  settings.suggest("rover.sensor_range", settings.at("rover.observation_radius"));
  if (settings.count("rover.coupling") > settings.count("agents")) {
    settings.reject("rover.coupling", "is more than `agents`, so no POI could ever be observed");
  }
  if (settings.number("rover.min_value") > settings.number("rover.max_value")) {
    settings.reject(settings.given("rover.min_value") ? "rover.min_value" : "rover.max_value",
                    "rover.min_value must not be above rover.max_value");
  }
}

}  // namespace muster::rover
