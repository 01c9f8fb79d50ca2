#pragma once

#include <vector>

#include "coordinator/fire/exact/problem.h"

namespace muster::test {

/// The thesis's equations as they stand: every ordered state, every action, every successor, and
/// fares from trying every way to pair the fighters. It shares only the law with the solver.
class PlainMdp {
 public:
  using Values = std::vector<double>;

  explicit PlainMdp(const fire::Problem& problem);

  const std::vector<fire::Situation>& states() const { return states_; }
  Values optimal_values() const;
  Values values_of(const fire::Allocator& policy) const;
  /// Of one step with this allocation, and `values` afterwards.
  double worth(std::size_t state, const fire::Allocation& action, const Values& values) const;

 private:
  using Successors = std::vector<std::pair<std::size_t, double>>;

  Successors successors(const std::vector<std::uint8_t>& intensities,
                        const fire::Allocation& action) const;
  std::size_t number_of(const fire::Allocation& action) const;
  double worth(std::size_t state, std::size_t action, const Values& values) const;
  Values evaluate(const std::vector<std::size_t>& chosen, Values values) const;

  fire::Problem problem_;
  std::vector<fire::Allocation> actions_;
  std::size_t placements_;  ///< That states tell apart.
  std::vector<fire::Situation> states_;
  std::vector<double> damages_;
  std::vector<std::vector<Successors>> successors_;  ///< By configuration and action.
  std::vector<std::vector<double>> fares_;
};

}  // namespace muster::test
