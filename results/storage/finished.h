#pragma once

#include <optional>
#include <string>

#include "results/storage/summary.h"

// Reading a finished folder back. All of these throw InputError if the folder holds no results, is
// unfinished or damaged, or has a later format.
namespace muster {

/// Of a run or a sweep.
Summary read_summary(const std::string& folder);
/// Nothing if the folder holds other results.
std::optional<ReproductionSummary> read_reproduction(const std::string& folder);

/// Requires the folder's other files to be whole, and to belong to its summary.
void check_finished(const std::string& folder, const Summary& summary);

/// Throws InputError if the file's `format_version` is missing or of a later Muster.
Value read_versioned_json(const std::string& path);

/// Calls `read`, and says that the file is damaged if it throws InputError.
template <class Read>
auto blaming_damage(const std::string& path, const Read& read) {
  try {
    return read();
  } catch (const InputError& error) {
    throw InputError(path + " is damaged: " + error.what());
  }
}

}  // namespace muster
