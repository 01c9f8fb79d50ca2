#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "model/bulk_random.h"

namespace muster {

/// Losses in runs: a link keeps its state, lost or not, until it is drawn again. docs/radio.md
/// defines the draws, such that any tick can be looked up without playing the ones before it.
struct BurstLaw {
  /// The ticks that one look-up covers at most.
  static constexpr std::uint32_t kMostTicks = 32;

  /// `hold`, above 1, is the mean number of ticks from one draw to the next.
  BurstLaw(double loss, double hold);

  /// The ticks whose draws come from one random stream.
  std::uint32_t period() const { return static_cast<std::uint32_t>(lasts.size() - 1); }

  // Chances, as the 32-bit numbers that a random one must be below.
  std::uint32_t lost;
  /// Entry k: that a state lasts more than k ticks. The size is a power of two, for the search.
  std::vector<std::uint32_t> lasts;
};

/// For each of `kBlock` links, a bit for each of `ticks` from `first_tick` on: whether it is lost.
std::array<std::uint32_t, kBlock> lost_ticks(const BurstLaw& law, RandomKey trial_key,
                                             const WordPairs& links, std::uint32_t first_tick,
                                             std::uint32_t ticks);

}  // namespace muster
