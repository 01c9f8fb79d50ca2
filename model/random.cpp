#include "model/random.h"

#include <cmath>

#include "model/philox.h"
#include "model/portable_math.h"

namespace muster {

RandomKey derive_key(RandomKey parent, std::uint32_t label, std::uint64_t index) {
  const PhiloxBlock block =
      philox_block(parent, {kBlockOfKeys, label, static_cast<std::uint32_t>(index),
                            static_cast<std::uint32_t>(index >> 32)});
  return std::uint64_t{block[0]} << 32 | block[1];
}

void Random::refill() {
  block_ = philox_block(key_, counter_);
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
