#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "model/fire/law.h"

namespace muster::fire {

/// The expected discounted damage of one fire that keeps its fighters until it is out.
class Utility {
 public:
  Utility(const Law& law, std::size_t most_fighters);

  /// More than `most_fighters` count as that many.
  double damage(std::size_t intensity, std::size_t fighters) const {
    return table_[std::min(fighters, most_fighters_) * stride_ + intensity];
  }
  /// The damage that one more fighter saves.
  double gain(std::size_t intensity, std::size_t fighters) const {
    return damage(intensity, fighters) - damage(intensity, fighters + 1);
  }

 private:
  std::size_t most_fighters_;
  std::size_t stride_;
  std::vector<double> table_;
};

/// How many fighters each fire gets if they go, one at a time, to the burning fire that gains the
/// most. Ties go to the lower index. If nothing burns, nobody is placed.
std::vector<std::uint32_t> allocate_greedily(const Utility& utility,
                                             std::span<const std::uint8_t> intensities,
                                             std::size_t fighters);

}  // namespace muster::fire
