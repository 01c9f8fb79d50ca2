#include "results/recordings/compression.h"

#include <fmt/format.h>
#include <zstd.h>

#include <cstring>

#include "base/error.h"

namespace muster {

Compressor::Compressor() : context_(ZSTD_createCCtx(), ZSTD_freeCCtx) {
  ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_compressionLevel, 1);
  ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_checksumFlag, 1);
}

std::string Compressor::frame(std::span<const std::string> pieces) {
  std::string frame;
  for (const std::string& piece : pieces) {
    const ZSTD_EndDirective end = &piece == &pieces.back() ? ZSTD_e_end : ZSTD_e_flush;
    ZSTD_inBuffer input{piece.data(), piece.size(), 0};
    for (std::size_t left = 1; left > 0;) {
      const std::size_t used = frame.size();
      frame.resize(used + ZSTD_compressBound(piece.size()));
      ZSTD_outBuffer output{frame.data(), frame.size(), used};
      left = ZSTD_compressStream2(context_.get(), &output, &input, end);
      if (ZSTD_isError(left) != 0) {
        throw std::runtime_error(fmt::format("cannot compress: {}", ZSTD_getErrorName(left)));
      }
      frame.resize(output.pos);
    }
  }
  return frame;
}

CompressedFile::CompressedFile(std::string path)
    : path_(std::move(path)),
      file_(path_, std::ios::binary),
      context_(ZSTD_createDCtx(), ZSTD_freeDCtx),
      buffer_(ZSTD_DStreamInSize(), '\0') {}

std::size_t CompressedFile::read(std::span<char> target) {
  ZSTD_outBuffer output{target.data(), target.size(), 0};
  do {
    if (unread_.empty()) {
      file_.read(buffer_.data(), static_cast<std::streamsize>(buffer_.size()));
      if (!file_ && !file_.eof()) {
        throw InputError(fmt::format("cannot read {}: {}", path_, std::strerror(errno)));
      }
      unread_ = {buffer_.data(), static_cast<std::size_t>(file_.gcount())};
    }
    ZSTD_inBuffer input{unread_.data(), unread_.size(), 0};
    const std::size_t hint = ZSTD_decompressStream(context_.get(), &output, &input);
    if (ZSTD_isError(hint) != 0) {
      throw InputError(
          fmt::format("{} is damaged, or is no recording: {}", path_, ZSTD_getErrorName(hint)));
    }
    unread_.remove_prefix(input.pos);
  } while (output.pos == 0 && !(unread_.empty() && file_.eof()));
  return output.pos;
}

}  // namespace muster
