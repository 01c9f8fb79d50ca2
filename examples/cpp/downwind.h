#pragma once

#include "model/radio.h"

namespace muster {

inline RadioSpec downwind_radio() {
  return {.name = "downwind",
          .help = "Agents within radio.range that are at most radio.upwind to the sender's west",
          .keys = {{.name = "radio.upwind",
                    .preset = 2.0,
                    .help = "How far a message carries against the wind",
                    .low = 0}},
          .reach = Reach::kRange,
          .build = [](const Settings& settings) -> Clearance {
            return [upwind = settings.number("radio.upwind")](
                       const Space& space, std::size_t sender, std::size_t receiver) {
              return space.position(receiver).x >= space.position(sender).x - upwind;
            };
          }};
}

}  // namespace muster
