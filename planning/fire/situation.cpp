#include "planning/fire/situation.h"

#include <map>

namespace muster::fire {

std::size_t Situation::fighters() const {
  std::size_t total = 0;
  for (const Post& post : posts) {
    total += post.fighters;
  }
  return total;
}

void Situation::read(const State& state, std::size_t scouts) {
  intensities.clear();
  posts.clear();
  for (std::size_t number = 0; number < state.fires(); ++number) {
    const Fire fire = state.fire(number);
    intensities.push_back(static_cast<std::uint8_t>(fire.intensity));
    posts.push_back({fire.cell});
  }
  post_of_fighter.clear();
  std::map<std::pair<int, int>, std::uint32_t> street_posts;
  for (std::size_t slot = scouts; slot < state.fighters(); ++slot) {
    const Fighter fighter = state.fighter(slot);
    const std::uint32_t post =
        fighter.fire != kNoFire
            ? fighter.fire
            : street_posts.try_emplace({fighter.cell.x, fighter.cell.y}, posts.size())
                  .first->second;
    if (post == posts.size()) {
      posts.push_back({fighter.cell});
    }
    ++posts[post].fighters;
    post_of_fighter.push_back(post);
  }
}

}  // namespace muster::fire
