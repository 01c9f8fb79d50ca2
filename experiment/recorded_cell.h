#pragma once

#include <string>

namespace muster {

/// Where the recordings of `path` are. For a sweep, that is the folder of the cell that `choice`
/// names, by its number or as `key=value,key=value`; otherwise it is `path`. Throws InputError
/// unless that leaves one cell.
std::string recorded_folder(const std::string& path, const std::string& choice);

}  // namespace muster
