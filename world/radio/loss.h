#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "model/random.h"
#include "model/scenario/settings.h"
#include "world/radio/bursts.h"
#include "world/radio/link.h"

namespace muster {

/// What one trial remembers of its bursts: each link's losses in a window of ticks. It saves time
/// and changes no draw.
struct BurstMemory {
  std::uint32_t first_tick = 0;
  std::vector<std::uint32_t> lost;  ///< A bit for each tick; by receiver, and then by sender.
};

/// Draws which links are down in a tick, by `radio.loss` and `radio.burst`.
class Loss {
 public:
  Loss(const Settings& settings, std::size_t slots);

  bool possible() const { return chance_ > 0; }
  /// Turns to one tick of one trial. `memory` is the trial's own, or null.
  void tune(RandomKey trial_key, std::uint32_t tick, BurstMemory* memory);
  /// Turns each `kDelivered` on a link that is down into `kLoss`.
  void apply(std::span<Link> links);
  /// Adds a row with those of the senders whose link to the receiver is up.
  void push_heard(std::uint32_t receiver, std::span<const std::uint32_t> senders,
                  Rows<std::uint32_t>& rows);

 private:
  using Block = std::array<std::uint32_t, kBlock>;

  /// 1 for each link that is down, else 0.
  Block draw(const WordPairs& links) const;
  /// The memory, with a window that holds this tick.
  const BurstMemory& remembered();

  double chance_;
  std::size_t slots_;
  std::optional<BurstLaw> bursts_;

  RandomKey key_ = 0;
  std::uint32_t tick_ = 0;
  BurstMemory* memory_ = nullptr;
};

}  // namespace muster
