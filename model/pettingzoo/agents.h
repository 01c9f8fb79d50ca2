#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/scenario/settings.h"

// python/muster/pettingzoo/_rows.py says how the values of a space become floats.
namespace muster::pettingzoo {

constexpr const char* kAgentsKey = "pettingzoo.agents";

/// One number of an action.
struct ActionNumber {
  double low = 0;  ///< Both bounds are finite and inclusive.
  double high = 0;
  bool whole = false;
  bool wide = false;  ///< Whether it takes four floats, as a single one would round it.
};

/// One of the environment's `possible_agents`.
struct Agent {
  std::string name;
  std::size_t row_size = 0;  ///< Floats in its observation, with the status that comes first.
  std::size_t action_size = 0;
  std::vector<ActionNumber> action;
  /// Where its observation has a flag for each value of a discrete action, if it does.
  std::optional<std::size_t> mask;
};

/// Throws InputError if the settings hold no valid description.
std::vector<Agent> read_agents(const Settings& settings);

}  // namespace muster::pettingzoo
