#pragma once

#include <cstddef>
#include <cstdint>

#include "model/scenario/settings.h"

namespace muster::rover {

/// The shared keys: what a rover knows of itself and of the rules.
struct Body {
  explicit Body(const Settings& settings)
      : speed(static_cast<float>(settings.number("rover.speed"))),
        min_distance(static_cast<float>(settings.number("rover.min_distance"))),
        period(static_cast<std::uint32_t>(settings.count("rover.period"))),
        coupling(settings.count("rover.coupling")),
        episodic(settings.flag("rover.episodic")),
        frozen(settings.flag("rover.frozen")) {}

  /// Turns a reading into one where a rover within `min_distance` counts as at most 1.
  float sensor_scale() const { return min_distance * min_distance; }

  float speed;
  float min_distance;
  std::uint32_t period;
  std::size_t coupling;
  bool episodic;
  bool frozen;
};

}  // namespace muster::rover
