#pragma once

#include <vector>

#include "results/storage/summary.h"

// Comparing the cells of a sweep.
namespace muster {

class StoredTrials;

/// A column of `cell` minus that of `baseline`, trial by trial.
PairedDifference paired_difference(const StoredTrials& stored, std::size_t cell,
                                   std::size_t baseline, const std::string& column);

/// Gives a summary that has its cells their differences and the ANOVA, and finds identical cells.
/// `metrics` has each cell's.
void compare_cells(const StoredTrials& stored, const std::vector<Moments>& metrics,
                   std::size_t threads, Summary& summary);

/// Marks the differences across settings, and takes intervals and p-values from lower bounds.
void mark_comparisons(Summary& summary);

}  // namespace muster
