#include "model/fire/spread.h"

#include <fmt/format.h>

#include "model/fire/needs.h"

namespace muster::fire {

Spread::Spread(const Settings& settings)
    : chance(settings.number("fire.spread.chance")),
      reach(settings.number("fire.spread.reach")),
      fuel(static_cast<int>(settings.integer("fire.fuel"))),
      ignition_rate(settings.number("fire.ignition.rate")),
      ignition_until(ignition_rate > 0 ? settings.count("fire.ignition.until") : 0) {
  const int most = chance > 0 ? static_cast<int>(reach) : 0;
  for (int y = -most; y <= most; ++y) {
    for (int x = -most; x <= most; ++x) {
      if (const int square = x * x + y * y; square > 0 && square <= reach * reach) {
        neighbours.push_back({{x, y}, 1.0 / square});
      }
    }
  }
}

std::vector<Key> spread_keys() {
  return {
      {.name = "fire.spread.chance",
       .preset = 0.0,
       .help = "In each step a fire lights each unburnt site in reach with this chance, times "
               "intensity / highest intensity, over distance^2",
       .low = 0,
       .high = 1,
       .shared = true},
      {.name = "fire.spread.reach",
       .preset = 2.0,
       .help = "The straight distance, in cells, over which a fire spreads",
       .low = 1,
       .high = 32,
       .shared = true,
       .needs = above_zero("fire.spread.chance")},
      {.name = "fire.fuel",
       .kind = Kind::kInteger,
       .preset = 0,
       .help = "A fire uses its intensity in fuel each step. Once it has used this much it goes "
               "out, and its building is lost; 0 means never",
       .low = 0,
       .high = 1e6,
       .shared = true},
      {.name = "fire.ignition.rate",
       .preset = 0.0,
       .help = "Mean number of random sites that catch fire in a step, until fire.ignition.until",
       .low = 0,
       .high = 1e4,
       .shared = true},
      {.name = "fire.ignition.until",
       .kind = Kind::kInteger,
       .preset = 100,
       .help = "Later fires start in the steps before this one, and a trial lasts at least as long",
       .low = 1,
       .high = 5e5,
       .shared = true,
       .needs = above_zero("fire.ignition.rate")},
  };
}

void require_fixed_fires(const Settings& settings, std::string_view planner) {
  for (const char* key : {"fire.spread.chance", "fire.fuel", "fire.ignition.rate", "fire.scouts"}) {
    if (settings.number(key) > 0) {
      settings.reject(key, fmt::format("{} plans for fixed fires that burn until they are put out, "
                                       "and a team of fighters alone; set this to 0, or run "
                                       "another policy such as approx",
                                       planner));
    }
  }
}

}  // namespace muster::fire
