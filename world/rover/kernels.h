#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "model/bulk_random.h"
#include "world/rover/grid.h"

// The world's vector code. Each lane holds one spot of a block and meets the other spots one by
// one, so every sum has the same order on every instruction set.
namespace muster::rover {

using Column = std::array<float, kBlock>;

/// A point or a direction for each spot of a block.
struct alignas(64) Pairs {
  Column x{};
  Column y{};

  void set(std::size_t lane, float new_x, float new_y) {
    x[lane] = new_x;
    y[lane] = new_y;
  }
};

/// Equation 4, and the limit of sight.
struct Metric {
  float min_squared = 0;
  float max_squared = kFar;
};

/// Makes each rover's move, clamped to its speed and stopped by the walls.
void drive(std::span<Rover> rovers, std::span<const float> actions, float speed, float size);

struct Observers {
  Pairs places;
  Pairs headings;
  std::array<std::uint32_t, kBlock> ids{};
  std::size_t count = 0;
};

/// For each observer in turn, its four readings of one kind.
using SensorRows = std::array<float, kBlock * kQuadrants>;

/// Equations 6 and 7: the four sensors of one kind. With `are_rovers`, none senses its own id.
void sense(const Observers& observers, std::span<const Spot> sources, bool are_rovers,
           const Metric& metric, SensorRows& readings);

/// For each POI of a block, the `ranks.size()` smallest distances to a rover, ascending. Distances
/// here are those of `Metric`: squared, bounded below, and infinite beyond sight.
void rank(const Pairs& pois, std::size_t count, std::span<const Spot> rovers, const Metric& metric,
          std::span<Column> ranks);

/// A block of rovers in one step, with the other rovers that each of them counts.
struct BlockStep {
  Pairs places;
  /// If each counts the whole team: by POI id, the team's `coupling + 1` ranks. Otherwise null.
  const float* team_ranks = nullptr;
  /// Otherwise the places of the rovers that each counts, filled up with infinite ones.
  std::vector<Pairs> others;
};

/// Asks, for each rover of a block, what the POIs are worth with it and the rovers that it counts.
struct Appraisal {
  /// Each POI counts once, in the step where it is worth most.
  std::span<const BlockStep> steps;
  std::size_t count = 0;
  std::span<const Spot> pois;
  Metric metric;
  std::size_t coupling = 1;
  /// How many times the rover itself counts.
  std::size_t copies = 1;
  /// If set, the worth with this many is subtracted, POI by POI, so that a tie gives exactly 0.
  std::optional<std::size_t> baseline_copies;
};

Column appraise(const Appraisal& appraisal);

}  // namespace muster::rover
