#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>

namespace muster {

/// A domain's observations and actions, as a learning library needs to know them.
struct Spaces {
  /// Floats in the longest observation; 0 if the keys at hand do not tell.
  std::size_t observation_size = 0;
  /// The bounds of each number of an action.
  float action_low = -1;
  float action_high = 1;
  /// Whether a finished trial has reached a goal, as opposed to the end of its time.
  bool has_goal = false;
  /// How many discrete actions go with observations of this size, where 0 is any size. Optional.
  std::function<std::size_t(std::size_t observation_size)> choices;
  /// Turns a discrete action into the real one. The observation may be cut, or padded with -1.
  std::function<void(std::span<const float> observation, std::size_t choice,
                     std::span<float> action)>
      decode;
  /// Clears the choices that do nothing here. The mask arrives as ones. Optional.
  std::function<void(std::span<const float> observation, std::span<std::int8_t> mask)> mask;
  std::size_t state_size = 0;  ///< Floats in the longest state; 0 if its length never changes.
};

}  // namespace muster
