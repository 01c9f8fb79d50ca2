#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "model/scenario/registry.h"

namespace muster {

struct ReplayChoice {
  /// Empty takes the first recordings, as many as keep the page light.
  std::vector<std::uint64_t> trials;
  std::uint32_t first_tick = 0;
  /// A trial's frames end where they would take more than this in a browser.
  std::size_t bytes_per_trial = std::size_t{256} << 20;
};

/// The replay of a results folder or of one recording, as HTML. It verifies nothing. Throws
/// InputError for a recording that it cannot read.
std::string replay_page(const Registry& registry, const std::string& path,
                        const ReplayChoice& choice);

}  // namespace muster
