#include "planning/least_squares.h"

#include <cmath>
#include <numeric>

namespace muster {

LeastSquares::LeastSquares(std::size_t features)
    : size_(features), products_(features * features), moments_(features) {}

void LeastSquares::add(std::span<const double> features, double target) {
  for (std::size_t row = 0; row < size_; ++row) {
    const double feature = features[row];
    moments_[row] += feature * target;
    for (std::size_t column = 0; column <= row && feature != 0; ++column) {
      products_[row * size_ + column] += feature * features[column];
    }
  }
}

/// By Cholesky's factorization.
std::vector<double> LeastSquares::solve(double ridge) const {
  double trace = 0;
  for (std::size_t row = 0; row < size_; ++row) {
    trace += products_[row * size_ + row];
  }
  std::vector<double> factor = products_;
  std::vector<double> answer = moments_;
  for (std::size_t row = 0; row < size_; ++row) {
    double* own = &factor[row * size_];
    own[row] += ridge * trace / static_cast<double>(size_);
    for (std::size_t column = 0; column <= row; ++column) {
      const double* other = &factor[column * size_];
      const double rest = own[column] - std::inner_product(own, own + column, other, 0.0);
      own[column] = column == row ? std::sqrt(rest) : rest / other[column];
    }
    answer[row] = (answer[row] - std::inner_product(own, own + row, answer.data(), 0.0)) / own[row];
  }
  for (std::size_t row = size_; row-- > 0;) {
    answer[row] /= factor[row * size_ + row];
    for (std::size_t column = 0; column < row; ++column) {
      answer[column] -= factor[row * size_ + column] * answer[row];
    }
  }
  return answer;
}

}  // namespace muster
