#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/value.h"

namespace muster {

/// Joins the shards in the folders into the results of one sweep, and returns its summary. They go
/// to `out`, or without one into the only folder. Throws InputError that names each shard that is
/// missing, doubled, unfinished or of another sweep.
Value merge_shards(const std::vector<std::string>& folders, const std::optional<std::string>& out);

}  // namespace muster
