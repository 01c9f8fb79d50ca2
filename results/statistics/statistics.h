#pragma once

#include <array>
#include <boost/describe/class.hpp>
#include <cstdint>
#include <limits>
#include <span>

namespace muster {

constexpr double kUnknown = std::numeric_limits<double>::quiet_NaN();

/// Count, mean, variance and skewness of a stream of numbers. The last bits depend on their order,
/// so results are always added in trial order.
class Moments {
 public:
  void add(double number);

  std::uint64_t count() const { return count_; }
  double mean() const { return sum_ / static_cast<double>(count_); }
  /// Of the sample; not a number for fewer than two.
  double variance() const;
  /// The standard error of the mean.
  double error() const;
  /// Of the sample; not a number if all are equal.
  double skewness() const;

 private:
  std::uint64_t count_ = 0;
  double sum_ = 0;
  double squared_deviations_ = 0;
  double cubed_deviations_ = 0;
};

/// How many standard errors an interval of a mean over `count` numbers reaches to either side
/// (Student's t). Not a number for fewer than two.
double interval_width(std::uint64_t count, double confidence = 0.95);

/// A mean with its 95% interval.
struct Estimate {
  double mean = kUnknown;
  std::array<double, 2> ci95{kUnknown, kUnknown};
};
BOOST_DESCRIBE_STRUCT(Estimate, (), (mean, ci95))

Estimate estimate(const Moments& sample);

/// Roughly how many trials Student's interval needs at this skewness.
double trials_for_skewness(double skewness);
bool is_too_skewed(double skewness, std::uint64_t trials);

/// The two-sided p-value of a paired t-test, from the differences.
double paired_t_test(const Moments& differences);
/// The two-sided p-value of Welch's t-test for independent samples.
double unpaired_t_test(const Moments& first, const Moments& second);

struct Anova {
  double f = kUnknown;
  double p = kUnknown;
};
BOOST_DESCRIBE_STRUCT(Anova, (), (f, p))

/// One-way analysis of variance for independent groups.
Anova anova(std::span<const Moments> groups);

}  // namespace muster
