#pragma once

#include <span>

#include "world/rover/field.h"

namespace muster::rover {

/// Writes each rover's observation, without noise, one after the other.
void read_sensors(const Config& config, Field& field, std::span<float> observations);

}  // namespace muster::rover
