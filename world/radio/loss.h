#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "model/random.h"
#include "model/scenario/settings.h"
#include "world/radio/link.h"
#include "world/radio/loss_draws.h"

namespace muster {

/// Each link's losses in a window of ticks. It saves time
/// and changes no draw.
struct LossMemory {
  std::uint32_t first_tick = 0;
  std::vector<std::uint32_t> lost;  ///< A bit for each tick; by receiver, and then by sender.
};

/// Draws which links are down in a tick, by `radio.loss` and `radio.burst`.
class Loss {
 public:
  Loss(const Settings& settings, std::size_t slots);

  bool possible() const { return chance_ > 0; }
  /// Turns to one tick of one trial. `memory`, for its bursts, is the trial's own or null.
  void tune(RandomKey trial_key, std::uint32_t tick, LossMemory* memory);
  /// Those of the others whose link is up. Valid until the next call.
  Slots keep_up(Hub hub, Slots others);

 private:
  /// For each link, a bit for each tick: whether it is down.
  void draw(const LinkColumns& links, std::uint32_t first_tick, std::uint32_t ticks,
            std::vector<std::uint32_t>& lost) const;
  /// The memory, with a window that holds this tick.
  const LossMemory& remembered();

  double chance_;
  std::size_t slots_;
  std::optional<BurstLaw> bursts_;
  std::uint32_t window_ = 1;  ///< The ticks that a memory holds.

  RandomKey key_ = 0;
  std::uint32_t tick_ = 0;
  LossMemory* memory_ = nullptr;
  std::size_t asked_ = 0;   ///< The links asked about since the last tuning.
  bool crowded_ = false;    ///< Whether those were lately so many that it pays to draw them all.
  LossMemory tick_memory_;  ///< Without bursts, nothing outlasts a tick.
  LinkColumns all_links_;
  LinkColumns some_links_;
  std::vector<std::uint32_t> lost_;
  std::vector<std::uint32_t> kept_;
};

}  // namespace muster
