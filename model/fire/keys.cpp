#include <algorithm>

#include "base/limits.h"
#include "model/fire/layout.h"
#include "model/fire/physics.h"

namespace muster::fire {
namespace {

constexpr std::size_t kMostFires = 100'000;
// Least squares on the ratios of the thesis's Table 6.13 to its Table 6.11.
constexpr double kFittedCost = 0.37;
constexpr double kFittedFatigue = 0.05;

std::vector<Key> city_keys() {
  return {
      {.name = "fire.size",
       .kind = Kind::kInteger,
       .help = "Side of the generated city, which has a road on every fifth row and column",
       .low = 3,
       .high = limits::kMapSide,
       .shared = true},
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
       .help = "Whether each fighter starts on a random street or at a random fire",
       .choices = {"streets", "fires"}},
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
       .preset = 1000,
       .help = "A trial that still burns after this many steps ends as unfinished",
       .low = 1,
       .high = 1e6},
      {.name = "fire.fallback",
       .kind = Kind::kText,
       .help = "The policy of a fighter who has no order from the coordinator"},
  };
}

std::vector<Key> vision_keys() {
  const auto distance = [](const char* name, Value preset, const char* help) {
    return Key{name, Kind::kInteger, std::move(preset), help, 0, limits::kMapSide, {}, true};
  };
  return {
      {.name = "fire.vision.model",
       .kind = Kind::kChoice,
       .help = "A cross along the fighter's roads, or a range that grows with a fire's intensity",
       .choices = {"cross", "intensity"},
       .shared = true},
      distance("fire.vision.unobstructed", 5, "Cross vision: cells along each road"),
      distance("fire.vision.obstructed", 2, "Cross vision: cells to the sides of that road"),
      distance("fire.vision.range", {}, "Intensity vision: how far off the fiercest fire shows"),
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

}  // namespace

std::vector<Key> domain_keys() {
  std::vector<Key> keys;
  for (const auto& group : {city_keys(), layout_keys(), rule_keys(), vision_keys(), law_keys()}) {
    keys.insert(keys.end(), group.begin(), group.end());
  }
  return keys;
}

void prepare_domain(Settings& settings) {
  apply_fitted_travel(settings);
  prepare_law(settings);
  prepare_layout(settings, static_cast<int>(Law(settings).levels()));
  prepare_setting(settings);
  settings.suggest("fire.vision.model", settings.has("fire.vision.range") ? "intensity" : "cross");
  settings.suggest("fire.vision.range", 8);
  if (!settings.has("fire.map")) {
    settings.suggest("fire.size", 15);
  } else if (settings.has("fire.size")) {
    settings.reject("fire.size", "fire.map gives the city its size; set only one of the two");
  }
}

}  // namespace muster::fire
