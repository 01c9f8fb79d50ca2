#pragma once

#include "model/array_world.h"
#include "world/rover/config.h"

namespace muster::rover {

/// Steps rover worlds with a trial in each lane of a vector, which a small team could not fill.
/// Null where that would be no faster, or cannot be done.
std::unique_ptr<WorldBatch> batch_of(const Config& config, std::span<ArrayWorld* const> worlds);

}  // namespace muster::rover
