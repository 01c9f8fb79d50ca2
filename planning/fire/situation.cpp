#include "planning/fire/situation.h"

namespace muster::fire {

std::size_t Situation::fighters() const {
  std::size_t total = 0;
  for (const Post& post : posts) {
    total += post.fighters;
  }
  return total;
}

void Situation::read(const State& state) {
  intensities.clear();
  posts.clear();
  for (std::size_t number = 0; number < state.fires(); ++number) {
    const Fire fire = state.fire(number);
    intensities.push_back(static_cast<std::uint8_t>(fire.intensity));
    posts.push_back({fire.cell});
  }
  for (std::size_t slot = 0; slot < state.fighters(); ++slot) {
    const Fighter fighter = state.fighter(slot);
    if (fighter.fire == kNoFire) {
      posts.push_back({fighter.cell, 1});
    } else {
      ++posts[fighter.fire].fighters;
    }
  }
}

}  // namespace muster::fire
