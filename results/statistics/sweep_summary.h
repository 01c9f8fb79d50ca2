#pragma once

#include <optional>
#include <string>

#include "results/storage/stored_trials.h"

namespace muster {

/// The summary of a sweep whose trials are all done. With a folder, it writes the CSV files there.
Summary summarize_sweep(const StoredTrials& stored, const std::optional<std::string>& folder,
                        std::size_t threads);

}  // namespace muster
