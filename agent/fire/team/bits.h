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
  /// Apart from the writer, so that the compiler can keep that in registers.
  using Buffer = std::array<char, kLongestMessage + 16>;

  explicit BitWriter(Buffer& buffer) : bytes_(buffer) {}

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
  Buffer& bytes_;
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
  /// The bytes must outlive it. Past their end it reads zeros.
  explicit BitReader(std::string_view bytes) {
    if (bytes.size() >= kWord) {
      bytes_ = bytes.data();
      last_word_ = std::min(bytes.size(), kLongestMessage) - kWord;
      return;
    }
    for (std::size_t place = 0; place < bytes.size(); ++place) {
      short_ |= std::uint64_t{static_cast<std::uint8_t>(bytes[place])} << 8 * place;
    }
  }

  Fields peek() const {
    const std::size_t first = std::min(position_ >> 3, last_word_);
    const std::size_t skipped = position_ - 8 * first;
    std::uint64_t word = 0;
    std::memcpy(&word, bytes_ + first, sizeof word);
    return Fields((word | short_) >> (skipped & 63) & -std::uint64_t{skipped < 64});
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
  static constexpr std::size_t kWord = sizeof(std::uint64_t);
  static constexpr std::array<char, kWord> kZeros{};

  const char* bytes_ = kZeros.data();
  std::uint64_t short_ = 0;    ///< A message that is shorter than a word, in place of `bytes_`.
  std::size_t last_word_ = 0;  ///< Where the last 8 bytes start.
  std::size_t position_ = 0;
};

}  // namespace muster::fire
