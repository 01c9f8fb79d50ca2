#pragma once

#include <string>
#include <vector>

#include "results/storage/summary.h"

namespace muster {

/// A line about unfinished trials and one about degraded ones, if there are any.
std::string caveats_text(const Totals& totals, const Heading& heading);

/// Sentences that a reader of the means must know, besides those two. The report shows them too.
std::vector<std::string> remarks_on(const Summary& summary);

}  // namespace muster
