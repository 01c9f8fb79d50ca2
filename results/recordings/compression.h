#pragma once

#include <cstddef>
#include <fstream>
#include <memory>
#include <span>
#include <string>
#include <string_view>

struct ZSTD_CCtx_s;
struct ZSTD_DCtx_s;

namespace muster {

/// Makes zstd frames with checksums.
class Compressor {
 public:
  Compressor();

  /// One frame in which each piece ends a block: whatever follows a piece, it can be read.
  std::string frame(std::span<const std::string> pieces);

 private:
  std::shared_ptr<ZSTD_CCtx_s> context_;
};

/// Reads a file of zstd frames, which may stop anywhere. Throws InputError that names the file.
class CompressedFile {
 public:
  explicit CompressedFile(std::string path);

  /// Fills the start of `target` and returns how much of it; 0 at the end.
  std::size_t read(std::span<char> target);
  const std::string& path() const { return path_; }

 private:
  std::string path_;
  std::ifstream file_;
  std::shared_ptr<ZSTD_DCtx_s> context_;
  std::string buffer_;
  std::string_view unread_;
};

}  // namespace muster
