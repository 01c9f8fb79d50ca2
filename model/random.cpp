#include "model/random.h"

#include <Random123/philox.h>

#include <cmath>

#include "model/portable_math.h"

namespace muster {
namespace {

using Block = std::array<std::uint32_t, 4>;

Block philox(RandomKey key, const Block& counter) {
  const philox4x32_ctr_t words{{counter[0], counter[1], counter[2], counter[3]}};
  const philox4x32_key_t halves{
      {static_cast<std::uint32_t>(key), static_cast<std::uint32_t>(key >> 32)}};
  const philox4x32_ctr_t block = philox4x32(words, halves);
  return {block.v[0], block.v[1], block.v[2], block.v[3]};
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
