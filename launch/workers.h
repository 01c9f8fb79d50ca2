#pragma once

#include "experiment/cells.h"
#include "launch/command.h"

namespace muster {

/// From `runner_options`. Cells run in-process unless `--mode` or their policy says otherwise.
Workers make_workers(const Arguments& all);

}  // namespace muster
