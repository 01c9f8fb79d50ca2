#pragma once

#include <string>

#include "results/storage/summary.h"

// The summary of a reproduction as people read it: our values beside the published, and verdicts.
namespace muster {

std::string findings_text(const ReproductionSummary& summary);
std::string findings_markdown(const ReproductionSummary& summary);

}  // namespace muster
