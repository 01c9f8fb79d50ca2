#include "base/digest.h"

#include <fmt/format.h>
#define XXH_INLINE_ALL  // A call into the library costs as much as hashing a small team.
#include <xxhash.h>

namespace muster {

Digest& Digest::add_bytes(std::span<const std::byte> bytes) {
  value_ = XXH3_64bits_withSeed(bytes.data(), bytes.size(), value_);
  return *this;
}

std::string to_hex(std::uint64_t digest) { return fmt::format("{:016x}", digest); }

}  // namespace muster
