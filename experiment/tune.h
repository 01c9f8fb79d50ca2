#pragma once

#include <string>
#include <vector>

#include "experiment/cells.h"

namespace muster {

/// The defaults are the fire-fighting thesis's: steps from 10% down to 0.3125%.
struct TuneOptions {
  std::vector<std::string> keys;
  double step = 0.1;       ///< The first step, as a share of a key's value.
  std::size_t rounds = 5;  ///< Over all keys, at the first step. Each halving doubles them.
  std::size_t halvings = 5;
  std::size_t check_trials = 0;  ///< On fresh seeds; 0 for as many as the scenario has.
};

/// Improves the scenario's metric by changing one key at a time, on the same trials throughout, and
/// then measures the gain on other trials. Returns the summary. Throws InputError.
Value tune(const Registry& registry, const Workers& workers, const Settings& written,
           const TuneOptions& options);

std::string tuning_text(const Value& summary);

}  // namespace muster
