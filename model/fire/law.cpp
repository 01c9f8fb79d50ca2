#include "model/fire/law.h"

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <cstdint>
#include <numeric>

#include "model/portable_math.h"

namespace muster::fire {
namespace {

constexpr std::size_t kMostLevels = 255;  // An intensity fits a byte.

/// For a base from 0 to 1.
double power(double base, double exponent) {
  const double whole = std::floor(exponent);
  double result = 1;
  if (exponent > whole) {
    result = base > 0 ? portable::exp((exponent - whole) * portable::log(base)) : 0;
  }
  for (auto bits = static_cast<std::uint64_t>(whole); bits > 0; bits /= 2) {
    result *= bits % 2 == 1 ? base : 1;
    base *= base;
  }
  return result;
}

/// The first list that the user gave sets the number of intensities.
const char* leading_list(const Settings& settings) {
  for (const char* key : {"fire.ceiling", "fire.growth", "fire.damage"}) {
    if (settings.given(key)) {
      return key;
    }
  }
  return "fire.ceiling";
}

}  // namespace

Law::Law(const Settings& settings) : levels_(1), discount_(settings.number("fire.discount")) {
  const std::vector<double> ceiling = settings.numbers("fire.ceiling");
  const std::vector<double> falloff = settings.numbers("fire.falloff");
  const std::vector<double> growth = settings.numbers("fire.growth");
  const std::vector<double> damage = settings.numbers("fire.damage");
  for (std::size_t at = 0; at < ceiling.size(); ++at) {
    levels_.push_back({ceiling[at], falloff[at % falloff.size()], growth[at], damage[at]});
  }
  levels_.back().growth = 0;
}

double Law::drop_chance(std::size_t intensity, double fighters) const {
  return levels_[intensity].ceiling * (1 - power(levels_[intensity].falloff, fighters));
}

Change Law::change(std::size_t intensity, double fighters) const {
  const double drop = drop_chance(intensity, fighters);
  const double grow = (1 - drop) * growth_chance(intensity);
  return {.drop = drop, .stay = (1 - drop) - grow, .grow = grow};
}

std::string Law::fingerprint() const {
  std::string text = fmt::format("discount {}; ceiling, falloff, growth, damage:", discount_);
  for (std::size_t intensity = 1; intensity <= levels(); ++intensity) {
    const Level& level = levels_[intensity];
    text += fmt::format(" ({} {} {} {})", level.ceiling, level.falloff, level.growth, level.damage);
  }
  return text;
}

std::vector<Key> law_keys() {
  return {
      {.name = "fire.law",
       .kind = Kind::kChoice,
       .preset = "fitted",
       .help = "Defaults for fire.ceiling and fire.falloff: `fitted` matches the thesis's totals, "
               "`stubborn` its allocations",
       .choices = {"fitted", "stubborn"},
       .shared = true},
      {.name = "fire.ceiling",
       .kind = Kind::kNumbers,
       .help = "For each intensity from 1: with n fighters a fire drops a level with chance "
               "ceiling * (1 - falloff^n)",
       .low = 0,
       .high = 1,
       .shared = true},
      {.name = "fire.falloff",
       .kind = Kind::kNumbers,
       .help = "What one more fighter adds, as a share of what the last one added: one number, or "
               "one for each intensity",
       .low = 0,
       .high = 1,
       .shared = true},
      {.name = "fire.growth",
       .kind = Kind::kNumbers,
       .help = "For each intensity from 1: the chance that a fire grows if it did not drop. The "
               "highest never grows",
       .low = 0,
       .high = 1,
       .shared = true},
      {.name = "fire.damage",
       .kind = Kind::kNumbers,
       .help = "For each intensity from 1: the damage per step",
       .low = 0,
       .high = 1e6,
       .shared = true},
      {.name = "fire.discount",
       .kind = Kind::kNumber,
       .preset = 0.9,
       .help = "What planners make of damage that comes one step later; the metric is undiscounted",
       .low = 0,
       .high = 0.9999,
       .shared = true},
  };
}

void prepare_law(Settings& settings) {
  const bool stubborn = settings.text("fire.law") == "stubborn";
  settings.suggest("fire.ceiling", Value::list_of(stubborn ? std::array{0.85, 0.75, 0.70, 0.25}
                                                           : std::array{0.85, 0.70, 0.40, 0.37}));
  settings.suggest("fire.falloff", Value::List{stubborn ? 0.7 : 0.2});
  settings.suggest("fire.growth", Value::list_of(std::array{0.15, 0.35, 0.6, 0.0}));

  const char* leader = leading_list(settings);
  const std::size_t levels = settings.at(leader).list().size();
  if (levels < 1 || levels > kMostLevels) {
    settings.reject(leader, fmt::format("needs from 1 to {} intensities", kMostLevels));
  }
  std::vector<double> intensities(levels);
  std::iota(intensities.begin(), intensities.end(), 1.0);
  settings.suggest("fire.damage", Value::list_of(intensities));

  const auto require_length = [&](const char* key, std::size_t length) {
    if (length != levels) {
      settings.reject(key, fmt::format("has {} entries, but {} has {}; give one for each intensity",
                                       length, leader, levels));
    }
  };
  for (const char* key : {"fire.ceiling", "fire.growth", "fire.damage"}) {
    require_length(key, settings.at(key).list().size());
  }
  if (const std::size_t length = settings.numbers("fire.falloff").size(); length != 1) {
    require_length("fire.falloff", length);
  }
}

}  // namespace muster::fire
