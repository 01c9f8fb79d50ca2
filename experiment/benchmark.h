#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/scenario/settings.h"
#include "results/storage/summary.h"

// A sweep with a `[benchmark]` table is a fixed set of tasks, on which policies are ranked.
namespace muster {

/// Nothing if the scenario has no such table. Throws InputError.
std::optional<Benchmark> read_benchmark(Settings written);

/// Notes in the table which `key=value` words alter the tasks, and not only who attempts them or
/// how often. The folder's scenario.toml then says so too.
void note_benchmark_changes(Settings& written, const std::vector<std::string>& words,
                            const std::vector<std::string>& exclusions);

}  // namespace muster
