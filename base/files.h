#pragma once

#include <string>
#include <string_view>

namespace muster {

/// `path` as seen from `folder`. A leading `~/` is the home folder, since shells leave it alone in
/// a word such as `a.b=~/c`.
std::string path_from(const std::string& folder, const std::string& path);

/// Throws InputError if TMPDIR names no folder.
std::string temporary_folder();

/// Throws InputError that names the file and the cause.
std::string read_file(const std::string& path);

/// Makes the folder for `--save`. Throws InputError if the file exists or could not be written.
void prepare_to_save(const std::string& path);

/// Writes beside the target, waits for the disk and renames, so the file is whole or untouched.
/// Throws std::system_error that names the file and the cause.
void write_file(const std::string& path, std::string_view content);

/// As `write_file`, but it replaces nothing. If the name is taken, it keeps the content under
/// another one, and throws std::runtime_error that says which.
void write_new_file(const std::string& path, std::string_view content);

/// Waits until what was written to the open file or folder is on the disk. Network file systems
/// may report a failed write only then. Throws as `write_file` does.
void sync_to_disk(int descriptor, const std::string& path);

enum class Writing : bool { kInstead, kAtEnd };

/// For a file that grows, and is of use even if cut short. Throws as `write_file` does.
void write_in_place(const std::string& path, std::string_view content, Writing how);

}  // namespace muster
