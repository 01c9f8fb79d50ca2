#pragma once

#include <string>

#include "results/storage/summary.h"

namespace muster {

/// The summary of a run or a sweep, for the terminal.
std::string summary_text(const Summary& summary);

}  // namespace muster
