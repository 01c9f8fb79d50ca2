#pragma once

#include <hwy/aligned_allocator.h>

#include <span>
#include <vector>

#include "coordinator/fire/exact/kernels.h"
#include "coordinator/fire/exact/multisets.h"
#include "coordinator/fire/exact/problem.h"

namespace muster::fire {

/// Zeros, aligned for vector code.
class Numbers {
 public:
  explicit Numbers(std::size_t count);

  double* data() const { return items_.get(); }
  double& operator[](std::size_t place) const { return items_[place]; }

 private:
  hwy::AlignedFreeUniquePtr<double[]> items_;
};

/// The MDP with a travel cost. A state is a placement of the team, numbered as a multiset of fires,
/// and a configuration of intensities, numbered with fire 0 as its lowest digit. A table over the
/// states has a row of `stride()` numbers for each placement.
class TravelModel {
 public:
  explicit TravelModel(const Problem& problem);

  std::size_t placements() const { return sets_.count(fighters_); }
  std::size_t configurations() const { return configurations_; }
  std::size_t stride() const { return damage_.size(); }
  Numbers blank_table() const { return Numbers(placements() * stride()); }

  std::span<const std::uint32_t> crews(std::size_t placement) const {
    return std::span(crews_).subspan(placement * fires_, fires_);
  }
  std::size_t placement_of(const Allocation& allocation) const {
    return sets_.number_of(allocation);
  }
  std::vector<std::uint8_t> intensities(std::size_t configuration) const;
  std::size_t configuration_of(std::span<const std::uint8_t> intensities) const;

  /// The first half of a backup: what each state is worth if nobody moves in this step.
  void work_in_place(const Numbers& values, std::size_t threads, Numbers& settled) const;
  /// The second half: the best of those, with the fare to get there. Returns the largest change.
  double move_first(const Numbers& settled, std::size_t threads, Numbers& values) const;

 private:
  void list_moves(const Problem& problem);
  void tabulate_chances();
  void expect_along(std::size_t fire, std::size_t step, std::size_t crew, const double* in,
                    double* out) const;

  Law law_;
  std::size_t fires_;
  std::size_t fighters_;
  std::size_t base_;
  std::size_t configurations_ = 1;
  Multisets sets_;
  std::vector<std::uint32_t> crews_;
  std::vector<double> damage_;
  std::vector<kernels::Move> moves_;
  std::vector<Change> changes_;  ///< By crew, then intensity.
  /// The first fires' digits change too fast for a vector. Their chances are spelt out, by fire and
  /// crew, over a tile of configurations in which they run through all their values.
  std::size_t tile_ = 1;
  std::vector<std::vector<double>> tile_chances_;
};

}  // namespace muster::fire
