#include "planning/fire/approximation.h"

#include <limits>

#include "planning/fire/bids.h"
#include "planning/fire/utility.h"

namespace muster::fire {
namespace {

/// Some post has fighters left.
std::size_t nearest_manned(const std::vector<Post>& posts, Cell cell) {
  std::size_t nearest = 0;
  int shortest = std::numeric_limits<int>::max();
  for (std::size_t post = 0; post < posts.size(); ++post) {
    if (posts[post].fighters > 0 && manhattan(posts[post].cell, cell) < shortest) {
      shortest = manhattan(posts[post].cell, cell);
      nearest = post;
    }
  }
  return nearest;
}

/// Fires that are out bid too, with no gain, so a fighter stays at one if no trip is worth its
/// fare.
Allocation allocate_with_fares(const Utility& utility, double travel_cost,
                               const Situation& situation) {
  Allocation allocation(situation.fires());
  std::vector<Post> posts = situation.posts;
  std::vector<std::size_t> nearest(situation.fires());
  const auto bid_of = [&](std::size_t fire) {
    if (posts[nearest[fire]].fighters == 0) {
      nearest[fire] = nearest_manned(posts, posts[fire].cell);
    }
    const double fare = travel_cost * manhattan(posts[nearest[fire]].cell, posts[fire].cell);
    return Bid{utility.gain(situation.intensities[fire], allocation[fire]) - fare, fire};
  };
  std::vector<Bid> bids(situation.fires());
  for (std::size_t fire = 0; fire < bids.size(); ++fire) {
    nearest[fire] = nearest_manned(posts, posts[fire].cell);
    bids[fire] = bid_of(fire);
  }
  std::make_heap(bids.begin(), bids.end());
  for (std::size_t unplaced = situation.fighters(); unplaced > 0;) {
    std::pop_heap(bids.begin(), bids.end());
    const std::size_t fire = bids.back().fire;
    // A bid whose fighter has gone elsewhere can only fall, so it is renewed when it comes up.
    if (std::uint32_t& left = posts[nearest[fire]].fighters; left > 0) {
      --left;
      --unplaced;
      ++allocation[fire];
    }
    bids.back() = bid_of(fire);
    std::push_heap(bids.begin(), bids.end());
  }
  return allocation;
}

}  // namespace

Allocator approximation(const Law& law, std::size_t fighters, double travel_cost) {
  return [utility = Utility(law, fighters), travel_cost](const Situation& situation) {
    return travel_cost > 0
               ? allocate_with_fares(utility, travel_cost, situation)
               : allocate_greedily(utility, situation.intensities, situation.fighters());
  };
}

}  // namespace muster::fire
