#pragma once

#include <cstdint>
#include <vector>

#include "model/domain.h"
#include "world/rover/config.h"

namespace muster::rover {

/// Steps per point of the learning curve: whole periods, and at most 1,000 points.
std::uint32_t curve_stride(const Config& config);

/// Sums G and its ceiling into a trial's results, round by round (see `Config::round_steps`).
class Scorecard {
 public:
  explicit Scorecard(const Config& config);

  void add_round(double global, double ceiling);
  /// The values are `score`, `G` and `final_G`.
  Outcome outcome() const;

 private:
  struct Sums {
    double global = 0;
    double ceiling = 0;

    double score() const { return ceiling > 0 ? global / ceiling : 0; }
  };

  std::uint32_t rounds_per_point_;
  std::uint32_t scored_rounds_;
  std::uint32_t first_scored_;
  std::uint32_t rounds_ = 0;
  double total_ = 0;
  Sums scored_;
  Sums point_;  ///< The one after those of `curve_`.
  std::vector<float> curve_;
};

}  // namespace muster::rover
