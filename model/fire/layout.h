#pragma once

#include <vector>

#include "model/fire/city.h"

namespace muster::fire {

/// How a trial starts, as far as the scenario lists it. An empty list is drawn in each trial.
struct Layout {
  /// From a scenario's full settings, which policies do not get. Throws InputError for a fire or a
  /// station that cannot be where it is listed.
  Layout(const Settings& settings, const City& city);

  std::size_t fires;
  std::vector<Cell> positions;
  std::vector<int> intensities;
  std::vector<int> fighters;   ///< How many start at each fire, in slot order.
  std::vector<Cell> stations;  ///< Streets, which the agents take in turn.
  bool start_at_fires;         ///< Rather than on random streets, if neither list says where.
};

/// Derives `fire.count` from the lists, and rejects lists that disagree.
void prepare_layout(Settings& settings, int top_intensity);

}  // namespace muster::fire
