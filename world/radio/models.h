#pragma once

#include "model/radio.h"

namespace muster {

inline RadioSpec all_radio() {
  return {.name = "all", .help = "Everyone hears everyone", .reach = Reach::kEveryone};
}

inline RadioSpec no_radio() {
  return {.name = "none", .help = "Nobody hears anybody", .reach = Reach::kNobody};
}

inline RadioSpec radius_radio() {
  return {.name = "radius", .help = "Agents within radio.range", .reach = Reach::kRange};
}

inline RadioSpec line_of_sight_radio() {
  return {.name = "line-of-sight",
          .help = "Agents within radio.range with nothing in between",
          .reach = Reach::kRange,
          .build = [](const Settings&) { return Clearance(&Space::in_sight); }};
}

}  // namespace muster
