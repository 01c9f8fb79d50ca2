#include "planning/fire/utility.h"

#include "planning/fire/bids.h"

namespace muster::fire {
namespace {

/// A fire moves one level at a time, so its equations are tridiagonal: one pass up leaves each
/// intensity's damage in terms of the next one's, and one pass down resolves them.
void solve_kept_fire(const Law& law, std::size_t fighters, std::span<double> damage) {
  std::vector<double> share_of_next(damage.size());
  const double discount = law.discount();
  for (std::size_t intensity = 1; intensity < damage.size(); ++intensity) {
    const Change change = law.change(intensity, static_cast<double>(fighters));
    const double scale = 1 - discount * (change.stay + change.drop * share_of_next[intensity - 1]);
    share_of_next[intensity] = discount * change.grow / scale;
    damage[intensity] =
        (law.damage(intensity) + discount * change.drop * damage[intensity - 1]) / scale;
  }
  for (std::size_t intensity = damage.size() - 2; intensity > 0; --intensity) {
    damage[intensity] += share_of_next[intensity] * damage[intensity + 1];
  }
}

}  // namespace

Utility::Utility(const Law& law, std::size_t most_fighters)
    : most_fighters_(most_fighters),
      stride_(law.levels() + 1),
      table_((most_fighters + 1) * stride_) {
  for (std::size_t fighters = 0; fighters <= most_fighters; ++fighters) {
    solve_kept_fire(law, fighters, std::span(table_).subspan(fighters * stride_, stride_));
  }
}

std::vector<std::uint32_t> allocate_greedily(const Utility& utility,
                                             std::span<const std::uint8_t> intensities,
                                             std::size_t fighters) {
  return allocate_by_gain(intensities, fighters, [&](std::size_t intensity, std::size_t crew) {
    return utility.gain(intensity, crew);
  });
}

}  // namespace muster::fire
