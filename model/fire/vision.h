#pragma once

#include <cstdint>
#include <vector>

#include "model/fire/city.h"

namespace muster::fire {

/// What fighters see in the local and walking settings. Beyond this, a fighter always sees a fire
/// that it could fight from where it stands.
struct Vision {
  enum class Model : std::uint8_t { kCross, kIntensity, kOverRoofs };

  /// A fighter's.
  explicit Vision(const Settings& settings, int top_intensity);
  static Vision of_scout(const Settings& settings, int top_intensity);

  /// No visible cell is further than this along either axis.
  int reach() const;

  Model model;
  int unobstructed;
  int obstructed;
  int range;  ///< Under `kIntensity`, for a fire of the top intensity.
  int top_intensity;
};

/// The view from one street cell. The city and the vision must outlive it.
class Outlook {
 public:
  Outlook(const City& city, const Vision& vision, Cell from);

  /// Whether a fire of this intensity would show in the cell, which is in the city.
  bool shows(Cell cell, int intensity) const;
  /// Every cell that `shows` accepts, roads included, row by row.
  std::vector<Cell> cells(int intensity) const;

 private:
  /// Offsets from the fighter, inclusive.
  struct Box {
    Cell low{1, 1};
    Cell high;

    bool holds(Cell c) const {
      return c.x >= low.x && c.x <= high.x && c.y >= low.y && c.y <= high.y;
    }
  };

  Box arm(Cell along) const;

  const City& city_;
  const Vision& vision_;
  Cell from_;
  Box across_;
  Box down_;
};

}  // namespace muster::fire
