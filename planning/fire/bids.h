#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

namespace muster::fire {

/// What a fire offers for the next fighter. Of equal bids, the lower index's is the greater.
struct Bid {
  double gain;
  std::size_t fire;

  bool operator<(const Bid& other) const {
    return gain != other.gain ? gain < other.gain : fire > other.fire;
  }
};

/// Gives fighters one at a time to the burning fire with the highest `gain(intensity, crew)`.
template <class Gain>
std::vector<std::uint32_t> allocate_by_gain(std::span<const std::uint8_t> intensities,
                                            std::size_t fighters, const Gain& gain) {
  std::vector<std::uint32_t> allocation(intensities.size());
  std::vector<Bid> bids;
  bids.reserve(intensities.size());
  for (std::size_t fire = 0; fire < intensities.size(); ++fire) {
    if (intensities[fire] > 0) {
      bids.push_back({gain(intensities[fire], 0), fire});
    }
  }
  std::make_heap(bids.begin(), bids.end());
  for (std::size_t placed = 0; placed < fighters && !bids.empty(); ++placed) {
    std::pop_heap(bids.begin(), bids.end());
    Bid& best = bids.back();
    best.gain = gain(intensities[best.fire], ++allocation[best.fire]);
    std::push_heap(bids.begin(), bids.end());
  }
  return allocation;
}

}  // namespace muster::fire
