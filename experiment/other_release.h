#pragma once

#include <string>

#include "experiment/cells.h"
#include "results/storage/plan.h"

// Going on with a folder that another release of Muster began. That release knew other keys, so its
// identity for a scenario is not ours, and it may have had other rules.
namespace muster {

/// The plan under which a command may use `folder`. That is `ours`, unless another release began
/// the folder: then it gets the folder's identity and columns. Throws InputError if the folder's
/// scenario, as this release reads it, is not ours, or if its trials now come out differently.
Plan plan_for_folder(const Registry& registry, const Workers& workers, const std::string& folder,
                     Plan ours);

}  // namespace muster
