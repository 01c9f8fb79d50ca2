#pragma once

#include "model/fire/law.h"
#include "planning/fire/situation.h"

namespace muster::fire {

constexpr std::size_t kMostFittedLevels = 12;

/// Fits a function to the exact values of small cost-free problems under this law, and allocates by
/// looking one step ahead on it. It works for any number of fires.
Allocator fitted_value(const Law& law, std::size_t fighters);

}  // namespace muster::fire
