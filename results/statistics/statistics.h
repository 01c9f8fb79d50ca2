#pragma once

#include <cstdint>
#include <span>

#include "base/value.h"

namespace muster {

/// Count, mean and variance of a stream of numbers. The last bits depend on their order, so
/// results are always added in trial order.
class Moments {
 public:
  void add(double number);

  std::uint64_t count() const { return count_; }
  double mean() const { return sum_ / static_cast<double>(count_); }
  /// Of the sample; not a number for fewer than two.
  double variance() const;
  /// The standard error of the mean.
  double error() const;

 private:
  std::uint64_t count_ = 0;
  double sum_ = 0;
  double squared_deviations_ = 0;
};

/// How many standard errors an interval of a mean over `count` numbers reaches to either side
/// (Student's t). Not a number for fewer than two.
double interval_width(std::uint64_t count, double confidence = 0.95);

/// `{mean, ci95 = [low, high]}`.
Value estimate(const Moments& sample);

/// The two-sided p-value of a paired t-test, from the differences.
double paired_t_test(const Moments& differences);
/// The two-sided p-value of Welch's t-test for independent samples.
double unpaired_t_test(const Moments& first, const Moments& second);

struct Anova {
  double f = 0;
  double p = 1;
};

/// One-way analysis of variance for independent groups.
Anova anova(std::span<const Moments> groups);

}  // namespace muster
