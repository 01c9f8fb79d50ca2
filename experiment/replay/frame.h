#pragma once

#include <string>

#include "experiment/replay/playback.h"

namespace muster {

/// A moment as the replay page reads it, in viewer/replay/film.js.
std::string encode_frame(const Moment& moment, std::size_t agents);

}  // namespace muster
