#pragma once

#include <string>
#include <vector>

namespace muster {

/// From curve.csv, for each cell the tick, mean, low and high of one point after another. A run has
/// one cell. Throws InputError unless the file is laid out as Muster wrote it.
std::vector<std::vector<float>> read_curves(const std::string& folder, std::size_t cells);

}  // namespace muster
