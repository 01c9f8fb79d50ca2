#include "world/radio/fading.h"

#include <cmath>
#include <numbers>

#include "model/portable_math.h"

namespace muster {
namespace {

/// All but `range` and `exponent` in decibels.
struct PathLoss {
  double range;
  double exponent;
  double sigma;
  double wall;

  bool operator()(const Space& space, std::size_t sender, std::size_t receiver,
                  Random& random) const {
    const Point from = space.position(sender);
    const Point to = space.position(receiver);
    const double distance =
        std::sqrt((to.x - from.x) * (to.x - from.x) + (to.y - from.y) * (to.y - from.y));
    if (distance == 0 || range == 0) {
      return distance == 0;
    }
    const double margin = 10 * exponent * portable::log(range / distance) / std::numbers::ln10;
    const double shadowing = sigma * random.normal();
    // Counting walls is the slow part, and most links of a large team fail without them.
    return shadowing <= margin &&
           shadowing <= margin - wall * static_cast<double>(space.walls(from, to));
  }
};

}  // namespace

RadioSpec fading_radio() {
  return {.name = "fading",
          .help = "By a chance that falls with distance and walls; one half at radio.range",
          .keys = {{.name = "radio.fading.exponent",
                    .preset = 2.5,
                    .help = "Path-loss exponent: the signal falls by 10 times this many dB for "
                            "each tenfold distance",
                    .low = 0,
                    .high = 100,
                    .shared = true},
                   {.name = "radio.fading.sigma",
                    .preset = 4.0,
                    .help = "Standard deviation of the signal, in dB",
                    .low = 0,
                    .high = 1000,
                    .shared = true},
                   {.name = "radio.fading.wall",
                    .preset = 6.0,
                    .help = "Loss in dB for each building cell on the line of sight",
                    .low = 0,
                    .high = 1000,
                    .shared = true}},
          .reach = Reach::kEveryone,
          .build_fading = [](const Settings& settings) -> Fading {
            return PathLoss{.range = settings.number("radio.range"),
                            .exponent = settings.number("radio.fading.exponent"),
                            .sigma = settings.number("radio.fading.sigma"),
                            .wall = settings.number("radio.fading.wall")};
          }};
}

}  // namespace muster
