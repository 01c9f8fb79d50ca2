#pragma once

#include <string>
#include <string_view>

namespace muster {

/// Throws InputError that names the file and the cause.
std::string read_file(const std::string& path);

/// Writes beside the target and renames, so the file is whole or untouched. Throws
/// std::system_error that names the file and the cause.
void write_file(const std::string& path, std::string_view content);

}  // namespace muster
