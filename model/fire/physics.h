#pragma once

#include <cstdint>
#include <initializer_list>
#include <string_view>
#include <vector>

#include "model/fire/city.h"
#include "model/fire/law.h"
#include "model/fire/spread.h"
#include "model/fire/vision.h"
#include "model/scenario/key.h"

namespace muster::fire {

/// What everyone may know of a scenario: all but its fires and where the others are.
struct Physics {
  /// The shared keys are enough.
  explicit Physics(const Settings& settings);

  /// What a fighter counts as in a step in which it jumped this many cells.
  double strength(int jump) const { return 1 / (1 + fatigue * jump); }

  bool is_scout(std::size_t slot) const { return slot < scouts; }
  int speed_of(std::size_t slot) const { return is_scout(slot) ? scout_speed : speed; }
  const Vision& vision_of(std::size_t slot) const { return is_scout(slot) ? scout_vision : vision; }

  City city;
  Law law;
  Spread spread;
  Vision vision;
  bool sees_all;
  bool walks;
  int speed;  ///< Cells per step.
  double travel_cost;
  double fatigue;
  std::size_t scouts;  ///< The first slots, which cannot fight.
  int scout_speed;
  Vision scout_vision;
};

/// How many fires a trial that starts with `first` can come to, those that are out included.
std::size_t most_fires(const Physics& physics, std::size_t first);

/// Every key of the domain itself.
std::vector<Key> domain_keys();
/// Derives the domain's defaults and rejects contradictions.
void prepare_domain(Settings& settings);

/// For a policy's `check`: rejects any `fire.setting` but those allowed.
void require_setting(const Settings& settings, std::string_view policy,
                     std::initializer_list<std::string_view> allowed, std::string_view because);

}  // namespace muster::fire
