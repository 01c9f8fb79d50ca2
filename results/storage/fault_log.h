#pragma once

#include <string>

namespace muster {

/// Appends a line about an unplanned fault to the folder's faults.log, after the time in UTC.
void note_fault(const std::string& folder, const std::string& line);

}  // namespace muster
