#pragma once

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

/// Links as vector code wants them. The columns go on to a whole number of blocks.
struct LinkColumns {
  void resize(std::size_t links) {
    count = links;
    receivers.resize((links + kBlock - 1) / kBlock * kBlock);
    senders.resize(receivers.size());
  }

  std::size_t count = 0;
  std::vector<std::uint32_t> receivers;
  std::vector<std::uint32_t> senders;
};

/// Losses one by one: 1 for each link that is down in the tick of this key, else 0. `lost` is as
/// long as the columns.
void draw_losses(double chance, RandomKey tick_key, const LinkColumns& links, std::uint32_t* lost);

/// Losses in runs: for each link, a bit for each of `ticks` from `first_tick` on.
void draw_bursts(const BurstLaw& law, RandomKey trial_key, const LinkColumns& links,
                 std::uint32_t first_tick, std::uint32_t ticks, std::uint32_t* lost);

}  // namespace muster
