#pragma once

#include <optional>
#include <string>
#include <vector>

#include "experiment/cells.h"
#include "results/storage/summary.h"

namespace muster {

struct ReproduceOptions {
  /// Built-in experiments, the first words of their names, or files. Empty for all built-in ones.
  std::vector<std::string> names;
  std::vector<std::string> overrides;  ///< `key=value`, for every experiment.
  bool quick = false;
  std::optional<std::string> folder;
  bool resume = false;
};

/// The scenarios that the names stand for. Throws InputError.
std::vector<std::string> choose_experiments(const std::vector<std::string>& names);

/// The name of its folder.
std::string experiment_name(const std::string& scenario);

/// Checks all the experiments, runs them, judges their claims and returns the summary.
ReproductionSummary reproduce(const Registry& registry, const Workers& workers,
                              const ReproduceOptions& options);

}  // namespace muster
