#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "model/scenario/registry.h"

// The domain whose world is any PettingZoo environment. python/muster/pettingzoo plays it.
namespace muster {

void add_pettingzoo_domain(Registry& registry);

namespace pettingzoo {

/// Starts an episode with this seed. Threads call it at once.
using Episodes = std::function<std::unique_ptr<World>(std::uint32_t seed)>;

/// How this program gets at Python. The Python package replaces it when it is imported.
struct Runtime {
  std::string interpreter;
  /// The words that start `muster` under Python.
  std::function<std::vector<std::string>()> program;
  /// Runs none of the user's code until an episode starts.
  std::function<Episodes(const Settings&)> open;
};

Runtime& runtime();

}  // namespace pettingzoo
}  // namespace muster
