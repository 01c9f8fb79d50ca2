#pragma once

#include <optional>
#include <string>

#include "results/storage/ledger.h"

namespace muster {

/// The summary of a sweep whose trials are all done. With a folder, it writes the CSV files there.
Value summarize_sweep(const Ledger& ledger, const std::optional<std::string>& folder,
                      std::size_t threads);

}  // namespace muster
