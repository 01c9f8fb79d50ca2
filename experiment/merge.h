#pragma once

#include <optional>
#include <string>
#include <vector>

#include "experiment/cells.h"
#include "results/storage/summary.h"

namespace muster {

/// Joins the shards in the folders into the results of one sweep, and returns its summary. They go
/// to `out`, or without one into the only folder. Throws InputError that names each shard that is
/// missing, doubled, unfinished, of another sweep or made under other rules. Trials are run only to
/// compare the rules of different releases.
Summary merge_shards(const Registry& registry, const Workers& workers,
                     const std::vector<std::string>& folders,
                     const std::optional<std::string>& out);

}  // namespace muster
