#include "model/files.h"

#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <cstring>
#include <memory>
#include <system_error>

#include "model/error.h"
#include "model/limits.h"

namespace muster {
namespace {

using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

}  // namespace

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

void write_file(const std::string& path, std::string_view content) {
  const std::string draft = fmt::format("{}.{}.part", path, getpid());
  const File file(std::fopen(draft.c_str(), "wbe"), std::fclose);
  if (!file || std::fwrite(content.data(), 1, content.size(), file.get()) != content.size() ||
      std::fflush(file.get()) != 0 || std::rename(draft.c_str(), path.c_str()) != 0) {
    const int cause = errno;
    std::remove(draft.c_str());
    throw std::system_error(cause, std::generic_category(), "cannot write " + path);
  }
}

}  // namespace muster
