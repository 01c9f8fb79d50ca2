#include "world/rover/config.h"

#include <algorithm>
#include <array>
#include <limits>
#include <span>

namespace muster::rover {
namespace {

/// In the order of `Reward`.
constexpr std::array<std::string_view, 5> kRewardNames{"D", "G", "P", "random", "D++"};
/// In the order of `Scoring`.
constexpr std::array<std::string_view, 3> kScoringNames{"steps", "best", "final"};

/// Within these, single precision resolves a step and no square overflows or vanishes.
constexpr double kShortest = 1e-3;
constexpr double kLongest = 1e5;

template <class Choice>
Choice chosen(std::span<const std::string_view> names, std::string_view name) {
  return static_cast<Choice>(std::ranges::find(names, name) - names.begin());
}

float limit(const Settings& settings, std::string_view key) {
  const auto distance = static_cast<float>(settings.number(key));
  return distance == 0 ? std::numeric_limits<float>::infinity() : distance;
}

bool only_fixed_rules_run(const Settings& settings) {
  const std::string& policy = settings.text("policy");
  return !settings.has("team") && !settings.has("command") &&
         (policy == "reactive" ||
          (policy == "assign" && settings.text("rover.fallback") == "reactive"));
}

std::string needs_a_learner(const Settings& settings) {
  return only_fixed_rules_run(settings) ? "a policy that learns" : "";
}

std::string needs_a_team_reward(const Settings& settings) {
  const std::string& reward = settings.text("rover.reward");
  return reward == "P" || reward == "random" ? "rover.reward=G, D or D++"
                                             : needs_a_learner(settings);
}

std::string needs_a_continuing_world(const Settings& settings) {
  return settings.flag("rover.episodic") ? "rover.episodic=false" : "";
}

}  // namespace

Config::Config(const Settings& settings)
    : Body(settings),
      rovers(settings.count("agents")),
      pois(settings.count("rover.pois")),
      steps(static_cast<std::uint32_t>(settings.count("rover.steps"))),
      reward(chosen<Reward>(kRewardNames, settings.text("rover.reward"))),
      reward_by_radio(settings.flag("rover.reward_by_radio")),
      scoring(chosen<Scoring>(kScoringNames, settings.text("rover.scoring"))),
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
       .shared = true,
       .needs = needs_a_learner},
      {.name = "rover.reward_by_radio",
       .kind = Kind::kFlag,
       .preset = true,
       .help = "Whether G, D and D++ count only the rovers that the radio lets a rover hear",
       .needs = needs_a_team_reward},
      {.name = "rover.scoring",
       .kind = Kind::kChoice,
       .preset = "steps",
       .help =
           "What counts: every step, each POI's best observation in an episode, or its last step",
       .choices = {kScoringNames.begin(), kScoringNames.end()},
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
       .help = "Steps between changes of the POIs, in an episode, and in one try of a network",
       .low = 1,
       .high = 1'000'000'000,
       .shared = true},
      {.name = "rover.churn",
       .preset = 0.025,
       .help = "Chance that a POI is replaced at the end of a period; an episode replaces all",
       .low = 0,
       .high = 1,
       .needs = needs_a_continuing_world},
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
       .shared = true,
       .needs = needs_a_learner},
  };
}

void prepare_settings(Settings& settings) {
  settings.suggest("rover.pois", settings.at("agents"));
  settings.suggest("rover.sensor_range", settings.at("rover.observation_radius"));
  if (settings.count("rover.coupling") > settings.count("agents")) {
    settings.reject("rover.coupling", "is more than `agents`, so no POI could ever be observed");
  }
  if (settings.text("rover.scoring") != "steps") {
    if (!settings.flag("rover.episodic")) {
      settings.reject("rover.scoring", "scores episodes, so it needs rover.episodic = true");
    }
    if (settings.count("rover.steps") < settings.count("rover.period")) {
      settings.reject("rover.steps", "is less than rover.period, so no episode would be scored");
    }
  }
  if (settings.number("rover.min_value") > settings.number("rover.max_value")) {
    settings.reject(settings.given("rover.min_value") ? "rover.min_value" : "rover.max_value",
                    "rover.min_value must not be above rover.max_value");
  }
}

}  // namespace muster::rover
