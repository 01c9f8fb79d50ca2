#pragma once

#include <array>
#include <cstdint>

#include "model/random.h"

// Philox 4x32-10, by Salmon, Moraes, Dror and Shaw (2011). philox-inl.h has it for vectors.
namespace muster {

constexpr int kPhiloxRounds = 10;
constexpr std::array<std::uint32_t, 2> kPhiloxFactors{0xD2511F53, 0xCD9E8D57};
constexpr std::array<std::uint32_t, 2> kPhiloxKeySteps{0x9E3779B9, 0xBB67AE85};
/// No stream counts this far, so a derived key is never one of its parent's numbers.
constexpr std::uint32_t kBlockOfKeys = 0xffffffff;

using PhiloxBlock = std::array<std::uint32_t, 4>;

inline PhiloxBlock philox_block(RandomKey key, PhiloxBlock counter) {
  auto low_key = static_cast<std::uint32_t>(key);
  auto high_key = static_cast<std::uint32_t>(key >> 32);
#pragma GCC unroll 10
  for (int round = 0; round < kPhiloxRounds; ++round) {
    const std::uint64_t first = std::uint64_t{counter[0]} * kPhiloxFactors[0];
    const std::uint64_t second = std::uint64_t{counter[2]} * kPhiloxFactors[1];
    counter = {static_cast<std::uint32_t>(second >> 32) ^ counter[1] ^ low_key,
               static_cast<std::uint32_t>(second),
               static_cast<std::uint32_t>(first >> 32) ^ counter[3] ^ high_key,
               static_cast<std::uint32_t>(first)};
    low_key += kPhiloxKeySteps[0];
    high_key += kPhiloxKeySteps[1];
  }
  return counter;
}

}  // namespace muster
