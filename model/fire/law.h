#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "model/scenario/key.h"
#include "model/scenario/settings.h"

namespace muster::fire {

/// The chances of what one fire does in one step. They add up to 1.
struct Change {
  double drop = 0;
  double stay = 1;
  double grow = 0;
};

/// How a fire answers to its fighters. Intensities run from 0, which is out for good, to
/// `levels()`.
class Law {
 public:
  /// The settings have been through `prepare_law`.
  explicit Law(const Settings& settings);

  std::size_t levels() const { return levels_.size() - 1; }
  double discount() const { return discount_; }
  double damage(std::size_t intensity) const { return levels_[intensity].damage; }
  /// A tired fighter counts as a fraction of one.
  double drop_chance(std::size_t intensity, double fighters) const;
  /// For a fire that did not drop. It is 0 at the highest intensity.
  double growth_chance(std::size_t intensity) const { return levels_[intensity].growth; }
  Change change(std::size_t intensity, double fighters) const;

  /// Equal for equal laws, whatever they were called.
  std::string fingerprint() const;

 private:
  struct Level {
    double ceiling = 0;
    double falloff = 0;
    double growth = 0;
    double damage = 0;
  };

  std::vector<Level> levels_;
  double discount_;
};

/// `fire.law` and the keys that override it. All are shared.
std::vector<Key> law_keys();
/// Fills in what `fire.law` implies, and rejects lists that do not fit together.
void prepare_law(Settings& settings);

}  // namespace muster::fire
