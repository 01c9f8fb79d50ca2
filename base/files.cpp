#include "base/files.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <memory>
#include <system_error>

#include "base/descriptor.h"
#include "base/error.h"
#include "base/limits.h"

namespace muster {
namespace {

using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

void require_written(bool success, const std::string& path) {
  if (!success) {
    throw std::system_error(errno, std::generic_category(), "cannot write " + path);
  }
}

/// Errors name `target`.
File put(const std::string& path, const char* mode, std::string_view content,
         const std::string& target) {
  File file(std::fopen(path.c_str(), mode), std::fclose);
  require_written(
      file && std::fwrite(content.data(), 1, content.size(), file.get()) == content.size() &&
          std::fflush(file.get()) == 0,
      target);
  return file;
}

/// Writes the content beside `path`, and has `publish` move it.
template <class Publish>
void write_through_draft(const std::string& path, std::string_view content,
                         const Publish& publish) {
  const std::string draft = fmt::format("{}.{}.part", path, getpid());
  try {
    File file = put(draft, "wbe", content, path);
    sync_to_disk(fileno(file.get()), path);
    require_written(std::fclose(file.release()) == 0, path);
    publish(draft);
  } catch (const std::system_error&) {
    std::remove(draft.c_str());
    throw;
  }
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
  write_through_draft(path, content, [&](const std::string& draft) {
    require_written(std::rename(draft.c_str(), path.c_str()) == 0, path);
  });
}

void write_new_file(const std::string& path, std::string_view content) {
  write_through_draft(path, content, [&](const std::string& draft) {
    // An empty file claims the name, since not every file system can rename without replacing.
    const Descriptor claim(open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
    if (claim.get() < 0 && errno == EEXIST) {
      throw std::runtime_error(fmt::format(
          "{} has appeared meanwhile, and is never overwritten; what was meant for it is in {}",
          path, draft));
    }
    require_written(claim.get() >= 0 && std::rename(draft.c_str(), path.c_str()) == 0, path);
  });
}

void sync_to_disk(int descriptor, const std::string& path) {
  // EINVAL is the answer of a file system that has nothing to wait for.
  require_written(fsync(descriptor) == 0 || errno == EINVAL, path);
  // Closing any copy of a descriptor reports what closing the last one would.
  require_written(close(fcntl(descriptor, F_DUPFD_CLOEXEC, 0)) == 0, path);
}

void write_in_place(const std::string& path, std::string_view content, Writing how) {
  File file = put(path, how == Writing::kAtEnd ? "abe" : "wbe", content, path);
  require_written(std::fclose(file.release()) == 0, path);
}

}  // namespace muster
