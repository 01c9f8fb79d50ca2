#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace muster {

/// Ridge regression. Its sums run in one fixed order, which a linear algebra library's do not, so
/// the coefficients are the same bits on every machine.
class LeastSquares {
 public:
  explicit LeastSquares(std::size_t features);

  void add(std::span<const double> features, double target);
  /// `ridge` is above 0, and relative to the mean squared feature.
  std::vector<double> solve(double ridge) const;

 private:
  std::size_t size_;
  std::vector<double> products_;  ///< The lower triangle of a square.
  std::vector<double> moments_;
};

}  // namespace muster
