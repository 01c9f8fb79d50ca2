#include "base/digest.h"

#include <fmt/format.h>
#include <xxhash.h>

namespace muster {

Digest& Digest::add_bytes(std::span<const std::byte> bytes) {
  value_ = XXH3_64bits_withSeed(bytes.data(), bytes.size(), value_);
  return *this;
}

std::string to_hex(std::uint64_t digest) { return fmt::format("{:016x}", digest); }

}  // namespace muster
