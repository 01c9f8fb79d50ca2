#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace muster {

/// Names a family of random streams: a seed's, a trial's, or one agent's in one trial.
using RandomKey = std::uint64_t;

/// Turns a word into the `purpose` of a stream or the `label` of a key (FNV-1a). It takes both
/// the attribute and the pragma for GCC and Clang to hash a literal at compile time.
[[gnu::always_inline]] constexpr std::uint32_t purpose(std::string_view name) {
  std::uint32_t hash = 2166136261U;
#pragma GCC unroll 32
  for (const char letter : name) {
    hash = (hash ^ static_cast<std::uint8_t>(letter)) * 16777619U;
  }
  return hash;
}

/// A key whose streams are independent of its parent's and of its siblings'.
RandomKey derive_key(RandomKey parent, std::uint32_t label, std::uint64_t index = 0);

/// A counter-based stream (Philox 4x32-10). It is cheap to make, and the same arguments give the
/// same numbers on every machine, which the standard library's distributions do not.
class Random {
 public:
  Random(RandomKey key, std::uint32_t purpose, std::uint32_t tick = 0, std::uint32_t index = 0)
      : key_(key), counter_{0, purpose, tick, index} {}

  std::uint32_t bits() {
    if (used_ == block_.size()) {
      refill();
    }
    return block_[used_++];
  }
  /// In the open interval (0, 1).
  double uniform() { return (bits() + 0.5) * 0x1p-32; }
  double uniform(double low, double high) { return low + (high - low) * uniform(); }
  bool chance(double probability) { return uniform() < probability; }
  /// In 0 .. bound - 1, without bias.
  std::uint32_t below(std::uint32_t bound);
  double normal();

 private:
  void refill();

  RandomKey key_;
  std::array<std::uint32_t, 4> counter_;
  std::array<std::uint32_t, 4> block_{};
  std::size_t used_ = 4;
};

}  // namespace muster
