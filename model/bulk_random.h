#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "model/random.h"

// The numbers of `Random`, many at a time with vector code.
namespace muster {

/// The most 32-bit numbers that one vector holds.
constexpr std::size_t kBlock = 16;

/// The start of the stream `Random(key, purpose, tick)` as floats in (0, 1). `numbers` gets at
/// least `count` of them, and a whole number of blocks.
void draw_uniforms(RandomKey key, std::uint32_t purpose, std::uint32_t tick, std::size_t count,
                   std::vector<float>& numbers);

}  // namespace muster
