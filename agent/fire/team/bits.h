#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <string_view>
#include <utility>

#include "model/bytes.h"

// Messages as strings of bits, lowest first. Zeros at the end are not sent.
namespace muster::fire {

constexpr std::size_t kLongestMessage = 512;  ///< In bytes.

class BitWriter {
 public:
  /// The value fits the width, which is at most 56. The caller keeps within kLongestMessage.
  void put(std::uint64_t value, int width) {
    pending_ |= value << count_;
    count_ += width;
    std::memcpy(&bytes_[size_], &pending_, sizeof pending_);
    size_ += count_ >> 3;
    pending_ >>= count_ & ~7U;
    count_ &= 7;
  }

  std::string_view bytes() const {
    std::string_view all(bytes_.data(), size_ + (count_ > 0 ? 1 : 0));
    return all.substr(0, all.find_last_not_of('\0') + 1);
  }

 private:
  std::array<char, kLongestMessage + 16> bytes_;
  std::size_t size_ = 0;
  std::uint64_t pending_ = 0;
  std::uint64_t count_ = 0;  ///< Of the bits in `pending_`.
};

/// The width of a field, at most 32 bits.
struct Width {
  Width(int bits = 0)
      : bits(bits), mask(static_cast<std::uint32_t>((std::uint64_t{1} << bits) - 1)) {}

  int bits;
  std::uint32_t mask;
};

/// The next 56 bits of a message. Taking an item's fields from these saves a load for each.
class Fields {
 public:
  explicit Fields(std::uint64_t word) : word_(word) {}

  std::uint32_t take(Width width) {
    return static_cast<std::uint32_t>(std::exchange(word_, word_ >> width.bits)) & width.mask;
  }

 private:
  std::uint64_t word_;
};

class BitReader {
 public:
  /// The bytes that may be read past the end, which are zeros.
  static constexpr std::size_t kSlack = 64;

  explicit BitReader(std::string_view bytes) {
    std::memset(&bytes_[bytes.copy(bytes_.data(), kLongestMessage)], 0, kSlack);
  }

  Fields peek() const {
    std::uint64_t word = 0;
    std::memcpy(&word, &bytes_[position_ >> 3], sizeof word);
    return Fields(word >> (position_ & 7));
  }
  void skip(int bits) { position_ += bits; }
  Fields fields(int bits) {
    const Fields next = peek();
    skip(bits);
    return next;
  }
  std::uint32_t get(Width width) { return fields(width.bits).take(width); }
  bool flag() { return get(1) != 0; }

 private:
  std::array<char, kLongestMessage + kSlack> bytes_;
  std::size_t position_ = 0;
};

}  // namespace muster::fire
