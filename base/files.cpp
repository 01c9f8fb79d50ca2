#include "base/files.h"

#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <memory>
#include <system_error>

#include "base/error.h"
#include "base/limits.h"

namespace muster {
namespace {

using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

/// False, with `errno` set, if it fails.
bool put(const std::string& path, const char* mode, std::string_view content) {
  const File file(std::fopen(path.c_str(), mode), std::fclose);
  return file && std::fwrite(content.data(), 1, content.size(), file.get()) == content.size() &&
         std::fflush(file.get()) == 0;
}

}  // namespace

std::string path_from(const std::string& folder, const std::string& path) {
  const char* home = std::getenv("HOME");
  if (home != nullptr && path.starts_with("~/")) {
    return home + path.substr(1);
  }
  return std::filesystem::path(folder) / path;
}

std::string temporary_folder() {
  std::error_code error;
  std::string folder = std::filesystem::temp_directory_path(error);
  if (error) {
    throw InputError("cannot use the temporary folder that TMPDIR names: " + error.message());
  }
  return folder;
}

std::string read_file(const std::string& path) {
  const File file(std::fopen(path.c_str(), "rbe"), std::fclose);
  std::string content;
  std::array<char, 1 << 16> block;
  while (file && std::feof(file.get()) == 0 && std::ferror(file.get()) == 0) {
    content.append(block.data(), std::fread(block.data(), 1, block.size(), file.get()));
    if (content.size() > limits::kFileBytes) {
      throw InputError(fmt::format("cannot read {}: it is over the limit of 1 GiB", path));
    }
  }
  if (!file || std::ferror(file.get()) != 0) {
    throw InputError(fmt::format("cannot read {}: {}", path, std::strerror(errno)));
  }
  return content;
}

void prepare_to_save(const std::string& path) {
  namespace fs = std::filesystem;
  std::error_code error;
  if (fs::exists(path, error) || !fs::path(path).has_filename()) {
    throw InputError(fmt::format("--save {}: name a new file; nothing is overwritten", path));
  }
  const fs::path folder = fs::absolute(path).parent_path();
  fs::create_directories(folder, error);
  if (error || access(folder.c_str(), W_OK) != 0) {
    throw InputError(fmt::format("--save {}: cannot write in {}", path, folder.string()));
  }
}

void write_file(const std::string& path, std::string_view content) {
  const std::string draft = fmt::format("{}.{}.part", path, getpid());
  if (!put(draft, "wbe", content) || std::rename(draft.c_str(), path.c_str()) != 0) {
    const int cause = errno;
    std::remove(draft.c_str());
    throw std::system_error(cause, std::generic_category(), "cannot write " + path);
  }
}

void write_in_place(const std::string& path, std::string_view content, Writing how) {
  if (!put(path, how == Writing::kAtEnd ? "abe" : "wbe", content)) {
    throw std::system_error(errno, std::generic_category(), "cannot write " + path);
  }
}

}  // namespace muster
