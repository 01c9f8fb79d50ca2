#pragma once

#include <cstdint>
#include <vector>

#include "model/fire/city.h"

namespace muster::fire {

/// A faster `City::in_sight`, for the radio, which asks it of every pair in range. It lays the
/// cells that a short line crosses over the buildings, both as bits.
class Sightlines {
 public:
  /// The city must outlive it.
  explicit Sightlines(const City& city);

  bool is_clear(const Cell& from, const Cell& to) const;

 private:
  const City& city_;
  int stride_;
  /// Column by column, for each cell: which of the 16 from there to the right are buildings.
  std::vector<std::uint16_t> strips_;
};

}  // namespace muster::fire
