#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "model/random.h"

namespace muster::rover {

/// The most floats that one vector holds.
constexpr std::size_t kBlock = 16;

constexpr std::size_t round_up(std::size_t count, std::size_t unit) {
  return (count + unit - 1) / unit * unit;
}

/// The start of the stream `Random(key, purpose, tick)` as floats in (0, 1), made with vector code.
/// `numbers` gets at least `count` of them, and a whole number of blocks.
void draw_uniforms(RandomKey key, std::uint32_t purpose, std::uint32_t tick, std::size_t count,
                   std::vector<float>& numbers);

}  // namespace muster::rover
