#pragma once

#include <string>

namespace muster {

/// Appends a line about an unplanned fault to the folder's faults.log, after the time in UTC.
void note_fault(const std::string& folder, const std::string& line);

/// Appends the faults.log of a shard's folder to that of `target`, unless it is in there already.
void gather_faults(const std::string& folder, const std::string& target);

}  // namespace muster
