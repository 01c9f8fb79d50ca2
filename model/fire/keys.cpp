#include <fmt/format.h>

#include <algorithm>

#include "base/limits.h"
#include "model/fire/layout.h"
#include "model/fire/needs.h"
#include "model/fire/physics.h"
#include "model/fire/scoring.h"
#include "model/scenario/idle_keys.h"

namespace muster::fire {
namespace {

constexpr std::size_t kMostFires = 100'000;
constexpr std::size_t kMostSteps = 1'000'000;
constexpr std::size_t kDefaultSide = 15;
// Least squares on the ratios of the thesis's Table 6.13 to its Table 6.11.
constexpr double kFittedCost = 0.37;
constexpr double kFittedFatigue = 0.05;

std::vector<Key> city_keys() {
  const Needs generated_city = [](const Settings& settings) {
    return settings.has("fire.map") ? "a generated city, without fire.map" : "";
  };
  return {
      {.name = "fire.size",
       .kind = Kind::kInteger,
       .help = "Side of the generated city",
       .low = 3,
       .high = limits::kMapSide,
       .shared = true},
      {.name = "fire.city.style",
       .kind = Kind::kChoice,
       .preset = "grid",
       .help =
           "The generated city: a road on every fifth row and column, or a street map from a seed",
       .choices = {"grid", "irregular"},
       .shared = true,
       .needs = generated_city},
      {.name = "fire.city.seed",
       .kind = Kind::kInteger,
       .preset = 1,
       .help = "Which irregular city; it is the same in every trial",
       .low = 0,
       .shared = true,
       .needs = both(generated_city, set_to("fire.city.style", "irregular"))},
      {.name = "fire.map",
       .kind = Kind::kFile,
       .help = "A Moving AI .map file, in place of the generated city",
       .shared = true},
  };
}

/// Fighters have to find the fires, so none of these is shared.
std::vector<Key> layout_keys() {
  return {
      {.name = "fire.count",
       .kind = Kind::kInteger,
       .preset = 10,
       .help = "Number of fires; listing them replaces it",
       .low = 1,
       .high = kMostFires},
      {.name = "fire.positions",
       .kind = Kind::kPoints,
       .help = "Each fire's building as [x, y]; without it, random buildings beside a street",
       .low = 0,
       .high = limits::kMapSide - 1},
      {.name = "fire.intensities",
       .kind = Kind::kIntegers,
       .help = "Each fire's first intensity; without it, uniform from 1 to the highest",
       .low = 0,
       .high = 255},
      {.name = "fire.start",
       .kind = Kind::kChoice,
       .preset = "streets",
       .help = "Whether each fighter starts on a random street or at a random fire; by-setting is "
               "fires in the global setting only",
       .choices = {"streets", "fires", "by-setting"},
       .needs =
           [](const Settings& settings) {
             const bool listed = settings.has("fire.fighters") || settings.has("fire.stations");
             return listed ? "a scenario without fire.fighters and fire.stations" : "";
           }},
      {.name = "fire.stations",
       .kind = Kind::kPoints,
       .help = "Streets as [x, y] where the agents start, taken in turn; in place of fire.start",
       .low = 0,
       .high = limits::kMapSide - 1},
      {.name = "fire.fighters",
       .kind = Kind::kIntegers,
       .help = "How many fighters start at each fire, in place of fire.start",
       .low = 0,
       .high = limits::kAgents},
  };
}

std::vector<Key> rule_keys() {
  return {
      {.name = "fire.setting",
       .kind = Kind::kChoice,
       .help = "The physics: teleport and see all, teleport and see nearby, or walk and see nearby",
       .choices = {"global", "local", "walking"},
       .shared = true},
      {.name = "fire.speed",
       .kind = Kind::kInteger,
       .preset = 2,
       .help = "Cells that a fighter walks in one step",
       .low = 1,
       .high = 8,
       .shared = true,
       .needs = set_to("fire.setting", "walking")},
      {.name = "fire.first",
       .kind = Kind::kChoice,
       .preset = "fighters",
       .help = "With fires, step 0 counts its damage and changes the fires before anybody acts",
       .choices = {"fighters", "fires"},
       .shared = true},
      {.name = "fire.travel.cost",
       .preset = 0.0,
       .help = "Damage for each cell of Manhattan distance that a fighter teleports",
       .low = 0,
       .high = 1e6,
       .shared = true},
      {.name = "fire.travel.fatigue",
       .preset = 0.0,
       .help = "A fighter who teleported d cells counts as 1 / (1 + fatigue * d) in that step",
       .low = 0,
       .high = 1e6,
       .shared = true},
      {.name = "fire.travel.fitted",
       .kind = Kind::kFlag,
       .preset = false,
       .help = "Unless either is set: fatigue 0.05 or cost 0.37, as fitted to the thesis"},
      {.name = "fire.travel.model",
       .kind = Kind::kChoice,
       .preset = "cost",
       .help = "Which of the two fire.travel.fitted sets; fatigue for decoupled and collaborative",
       .choices = {"cost", "fatigue"},
       .needs =
           [](const Settings& settings) {
             return settings.flag("fire.travel.fitted") ? "" : "fire.travel.fitted=true";
           }},
      {.name = "fire.max_steps",
       .kind = Kind::kInteger,
       .help = "A trial that still burns after this many steps ends as unfinished; by default "
               "1,000, and more in a larger city",
       .low = 1,
       .high = kMostSteps},
      {.name = "fire.fallback",
       .kind = Kind::kText,
       .help = "The policy of a fighter who has no order from the coordinator"},
  };
}

/// The dispatcher sees everything, and its fighters look for themselves only when it fails.
std::string someone_looks(const Settings& settings) {
  const bool only_dispatcher = settings.text("policy") == "dispatcher" && !settings.has("team") &&
                               !settings.has("command") && !coordinator_can_fail(settings);
  return only_dispatcher ? "a fault of the coordinator, as the dispatcher sees everything"
                         : limited_sight(settings);
}

Key distance_key(const char* name, Value preset, const char* help, const Needs& needs) {
  return {.name = name,
          .kind = Kind::kInteger,
          .preset = std::move(preset),
          .help = help,
          .low = 0,
          .high = limits::kMapSide,
          .shared = true,
          .needs = both(someone_looks, needs)};
}

std::vector<Key> vision_keys() {
  const Needs cross = set_to("fire.vision.model", "cross");
  return {
      {.name = "fire.vision.model",
       .kind = Kind::kChoice,
       .help = "A cross along the fighter's roads, or a range that grows with a fire's intensity",
       .choices = {"cross", "intensity"},
       .shared = true,
       .needs = someone_looks},
      distance_key("fire.vision.unobstructed", 5, "Cross vision: cells along each road", cross),
      distance_key("fire.vision.obstructed", 2, "Cross vision: cells to the sides of that road",
                   cross),
      distance_key("fire.vision.range", {}, "Intensity vision: how far off the fiercest fire shows",
                   set_to("fire.vision.model", "intensity")),
  };
}

std::vector<Key> scout_keys() {
  return {
      {.name = "fire.scouts",
       .kind = Kind::kInteger,
       .preset = 0,
       .help = "How many of the first agents are scouts, who cannot fight",
       .low = 0,
       .high = limits::kAgents,
       .shared = true},
      {.name = "fire.scout.speed",
       .kind = Kind::kInteger,
       .preset = 4,
       .help = "Cells that a scout walks in one step",
       .low = 1,
       .high = 8,
       .shared = true,
       .needs = both(above_zero("fire.scouts"), set_to("fire.setting", "walking"))},
      distance_key("fire.scout.vision", 8, "A scout sees every fire within this straight distance",
                   above_zero("fire.scouts")),
  };
}

void apply_fitted_travel(Settings& settings) {
  const auto is_set = [&](const char* key) {
    return settings.given(key) || settings.number(key) > 0;
  };
  if (!settings.flag("fire.travel.fitted") || is_set("fire.travel.cost") ||
      is_set("fire.travel.fatigue")) {
    return;
  }
  if (settings.text("fire.travel.model") == "fatigue") {
    settings.set("fire.travel.fatigue", kFittedFatigue);
  } else {
    settings.set("fire.travel.cost", kFittedCost);
  }
}

void prepare_setting(Settings& settings) {
  settings.suggest("fire.setting", "global");
  const std::string setting = settings.text("fire.setting");
  const bool walks = setting == "walking";
  const bool local = setting == "local";
  settings.suggest("radio.model", walks ? "line-of-sight" : local ? "same-fire" : "all");
  settings.suggest("fire.fallback", walks ? "claims" : local ? "collaborative" : "decoupled");
  for (const char* key : {"fire.travel.fitted", "fire.travel.cost", "fire.travel.fatigue"}) {
    if (walks && settings.at(key) != Value(false) && settings.at(key) != Value(0.0)) {
      settings.reject(key, "it prices teleporting, but fighters in the walking setting walk");
    }
  }
}

/// A map replaces the size of the scenario that it is added to, but not one that was set with it.
void prepare_city(Settings& settings) {
  if (!settings.has("fire.map")) {
    settings.suggest("fire.size", kDefaultSide);
  } else if (settings.has("fire.size")) {
    const auto source = [&](const char* key) {
      const std::string& origin = settings.entry(key).origin;
      return origin.substr(0, origin.rfind(':'));
    };
    if (source("fire.size") == source("fire.map") || source("fire.size") == "command line") {
      settings.reject("fire.size", "fire.map gives the city its size; set only one of the two");
    }
    settings.erase("fire.size");
  }
}

/// A step more for each further cell lets even a lone fighter search the whole city.
void prepare_step_limit(Settings& settings) {
  constexpr std::size_t kDefaultArea = kDefaultSide * kDefaultSide;
  const std::size_t further_cells = std::max(City::area_of(settings), kDefaultArea) - kDefaultArea;
  const std::size_t until = Spread(settings).ignition_until;
  settings.suggest("fire.max_steps", std::min(1000 + further_cells + until, kMostSteps));
  if (settings.count("fire.max_steps") < until) {
    settings.reject(
        "fire.max_steps",
        fmt::format(
            "no trial could finish, since fires keep starting up to fire.ignition.until = {}",
            until));
  }
}

}  // namespace

std::vector<Key> domain_keys() {
  std::vector<Key> keys;
  for (const auto& group : {city_keys(), layout_keys(), rule_keys(), vision_keys(), law_keys(),
                            spread_keys(), scout_keys(), scoring_keys()}) {
    keys.insert(keys.end(), group.begin(), group.end());
  }
  return keys;
}

void prepare_domain(Settings& settings) {
  apply_fitted_travel(settings);
  prepare_law(settings);
  prepare_layout(settings, static_cast<int>(Law(settings).levels()));
  prepare_setting(settings);
  const bool range_alone = settings.has("fire.vision.range") && !settings.has("fire.vision.model");
  settings.suggest("fire.vision.model", range_alone ? "intensity" : "cross");
  settings.suggest("fire.vision.range", 8);
  prepare_city(settings);
  prepare_step_limit(settings);
  if (settings.count("fire.scouts") >= settings.count("agents")) {
    settings.reject("fire.scouts", "that leaves nobody to fight; scouts count among the `agents`");
  }
}

}  // namespace muster::fire
