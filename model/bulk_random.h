#pragma once

#include <array>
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

/// Two words in each lane.
struct WordPairs {
  std::array<std::uint32_t, kBlock> first{};
  std::array<std::uint32_t, kBlock> second{};
};

/// `derive_key(parent, label, index)` in each lane. Indices and keys have their low word first.
WordPairs derive_keys(RandomKey parent, std::uint32_t label, const WordPairs& indices);

}  // namespace muster
