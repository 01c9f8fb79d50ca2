#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "model/rover/layout.h"
#include "world/rover/spots.h"

// The world's vector code. Each lane holds one spot of a block and meets the other spots one by
// one, so every sum has the same order on every instruction set.
namespace muster::rover {

using Column = std::array<float, kBlock>;

/// A point for each spot of a block.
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

/// For each POI, by its id, the `coupling + 1` smallest distances to a rover and what that makes it
/// worth. Distances here are those of `Metric`: squared, bounded below, and infinite beyond sight.
class Ranks {
 public:
  Ranks(std::size_t pois, std::size_t coupling)
      : coupling_(coupling), stride_(pois + kBlock), numbers_((coupling + 2) * stride_) {}

  std::size_t coupling() const { return coupling_; }
  float* worth() { return numbers_.data(); }
  const float* worth() const { return numbers_.data(); }
  float* distances(std::size_t rank) { return &numbers_[(rank + 1) * stride_]; }
  const float* distances(std::size_t rank) const { return &numbers_[(rank + 1) * stride_]; }

 private:
  std::size_t coupling_;
  std::size_t stride_;
  std::vector<float> numbers_;
};

/// A block of rovers in one step, with the other rovers that each of them counts.
struct BlockStep {
  const float* x = nullptr;  ///< With `y`, a column of their places.
  const float* y = nullptr;
  /// Null unless each counts the whole team.
  const Ranks* team_ranks = nullptr;
  /// Otherwise the places of the rovers that each counts, and after them ones with an infinite y.
  std::span<const Pairs> others;
};

/// Asks, for each rover of a block, what the POIs are worth with it and the rovers that it counts.
struct Appraisal {
  /// Each POI counts once, in the step where it is worth most.
  std::span<const BlockStep> steps;
  std::size_t count = 0;
  const Spots* pois = nullptr;
  Metric metric;
  std::size_t coupling = 1;
  /// How many times the rover itself counts.
  std::size_t copies = 1;
  /// If set, the worth with this many is subtracted, POI by POI, so that a tie gives exactly 0.
  std::optional<std::size_t> baseline_copies;
};

/// A table, since choosing the instruction set in each call would slow a small team down.
struct Kernels {
  /// Makes each rover's move, clamped to its speed and stopped by the walls, and copies the outcome
  /// to `copies`.
  void (*drive)(Spots& rovers, const float* actions, float speed, float size, Rover* copies);
  /// Equations 6 and 7: writes the observation of each rover of the block, in the row of its id.
  void (*sense)(const Spots& observers, Block block, const Spots& pois, const Spots& rovers,
                Metric metric, float* observations);
  /// Fills in a block of POIs, and may spoil the blocks after it.
  void (*rank)(const Spots& pois, Block block, const Spots& rovers, Metric metric, Ranks& ranks);
  void (*appraise)(const Appraisal& appraisal, Column& totals);
};

/// Those for this processor.
const Kernels& best_kernels(Layout layout);

}  // namespace muster::rover
