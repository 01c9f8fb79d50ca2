#pragma once

#include <optional>
#include <vector>

#include "model/fire/physics.h"
#include "model/random.h"

namespace muster::fire {

/// The thesis's draw among fires (equations 5.3 and 5.4). A fire's weight is exp(rating / C1) + C2,
/// and its rating is the drop in its expected next intensity that one fighter brings.
class Boltzmann {
 public:
  static std::vector<Key> keys();
  /// A policy's `derive` for the thesis's C1 and C2, which differ with fatigue.
  static std::function<Value::Table(const Settings&)> constants(std::array<double, 2> plain,
                                                                std::array<double, 2> tired);

  /// With `draws_out_fires`, a fire that is out has the rating 0 and not the weight 0.
  Boltzmann(const Settings& settings, const Physics& physics, bool draws_out_fires = false);

  /// Draws among `fire(0)` to `fire(count - 1)`, which have a cell and an
  /// intensity. Nothing if none has any weight.
  std::optional<Cell> draw(Cell origin, std::size_t count, const auto& fire, Random& random) const {
    thread_local std::vector<std::uint32_t> entries;
    entries.resize(count);
    for (std::size_t number = 0; number < count; ++number) {
      entries[number] = entry(fire(number).intensity, manhattan(origin, fire(number).cell));
    }
    const std::size_t drawn = draw_among(entries, random);
    return drawn < count ? std::optional(fire(drawn).cell) : std::nullopt;
  }

 private:
  std::uint32_t entry(int intensity, int jump) const {
    return intensity == 0 ? 0 : intensity * jumps_ + std::min(jump, jumps_ - 1);
  }
  std::size_t draw_among(const std::vector<std::uint32_t>& entries, Random& random) const;

  int jumps_;  ///< How many distances the tables tell apart.
  double c2_;
  bool draws_out_fires_;
  std::vector<double> exponents_;
  std::vector<double> weights_;  ///< Empty if they would overflow.
};

}  // namespace muster::fire
