#pragma once

#include <string>
#include <vector>

#include "results/storage/plan.h"

namespace muster {

/// A sweep that Slurm runs as one task for each shard.
struct JobArray {
  std::string folder;                       ///< Already claimed; every node must see it.
  std::vector<std::string> sweep_options;   ///< For each shard's `muster sweep`.
  std::vector<std::string> sbatch_options;  ///< For the array and for the merge.
};

/// Submits the shards that are unfinished, and a merge that waits for them. Returns `shards`,
/// `array_job` (null if no shard is left) and `merge_job`.
Value submit(const JobArray& array, const Plan& plan);

}  // namespace muster
