#pragma once

#include "model/radio.h"

namespace muster {

/// Log-distance path loss with walls and log-normal shadowing.
RadioSpec fading_radio();

}  // namespace muster
