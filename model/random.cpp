#include "model/random.h"

#include <cmath>

#include "model/portable_math.h"

namespace muster {
namespace {

using Block = std::array<std::uint32_t, 4>;

/// Philox 4x32-10, by Salmon, Moraes, Dror and Shaw (2011).
Block philox(RandomKey key, Block counter) {
  auto low_key = static_cast<std::uint32_t>(key);
  auto high_key = static_cast<std::uint32_t>(key >> 32);
#pragma GCC unroll 10
  for (int round = 0; round < 10; ++round) {
    const std::uint64_t first = std::uint64_t{counter[0]} * 0xD2511F53;
    const std::uint64_t second = std::uint64_t{counter[2]} * 0xCD9E8D57;
    counter = {static_cast<std::uint32_t>(second >> 32) ^ counter[1] ^ low_key,
               static_cast<std::uint32_t>(second),
               static_cast<std::uint32_t>(first >> 32) ^ counter[3] ^ high_key,
               static_cast<std::uint32_t>(first)};
    low_key += 0x9E3779B9;
    high_key += 0xBB67AE85;
  }
  return counter;
}

}  // namespace

RandomKey derive_key(RandomKey parent, std::uint32_t label, std::uint64_t index) {
  // No stream counts this far, so a derived key is never one of its parent's numbers.
  constexpr std::uint32_t kLastBlock = 0xffffffff;
  const Block block = philox(parent, {kLastBlock, label, static_cast<std::uint32_t>(index),
                                      static_cast<std::uint32_t>(index >> 32)});
  return std::uint64_t{block[0]} << 32 | block[1];
}

void Random::refill() {
  block_ = philox(key_, counter_);
  ++counter_[0];
  used_ = 0;
}

std::uint32_t Random::below(std::uint32_t bound) {
  // Lemire's method: scale, and draw again in the few cases that would favour a result.
  while (true) {
    const std::uint64_t scaled = std::uint64_t{bits()} * bound;
    const auto fraction = static_cast<std::uint32_t>(scaled);
    if (fraction >= bound || fraction >= -bound % bound) {
      return static_cast<std::uint32_t>(scaled >> 32);
    }
  }
}

double Random::normal() {
  // Marsaglia's polar method needs no trigonometry.
  while (true) {
    const double x = uniform(-1, 1);
    const double y = uniform(-1, 1);
    const double square = x * x + y * y;
    if (square < 1) {
      return x * std::sqrt(-2 * portable::log(square) / square);
    }
  }
}

}  // namespace muster
