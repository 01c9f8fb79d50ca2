#pragma once

#include <string>

#include "experiment/replay/playback.h"

namespace muster {

/// A moment as the replay page reads it, in viewer/replay/film.js.
std::string encode_frame(const Scenario& scenario, const TickRecord& record);

}  // namespace muster
