#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <type_traits>

namespace muster {

/// A running XXH3 hash of little-endian numbers. Give it nothing that has padding.
class Digest {
 public:
  template <class Range>
  Digest& add_all(const Range& items) {
    return add_bytes(std::as_bytes(std::span(items)));
  }

  template <class Number>
    requires std::is_arithmetic_v<Number>
  Digest& add(Number number) {
    return add_bytes(std::as_bytes(std::span(&number, 1)));
  }

  std::uint64_t value() const { return value_; }

 private:
  Digest& add_bytes(std::span<const std::byte> bytes);

  std::uint64_t value_ = 0;
};

/// Sixteen hexadecimal digits.
std::string to_hex(std::uint64_t digest);

}  // namespace muster
