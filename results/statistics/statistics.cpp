#include "results/statistics/statistics.h"

#include <boost/math/distributions/fisher_f.hpp>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>

namespace muster {
namespace {

namespace math = boost::math;
using InDoubles = math::policies::policy<math::policies::promote_double<false>>;
using StudentsT = math::students_t_distribution<double, InDoubles>;
using FisherF = math::fisher_f_distribution<double, InDoubles>;

double two_sided(double difference, double error, double freedom) {
  if (error == 0) {
    return difference == 0 ? 1 : 0;
  }
  const double t = std::abs(difference / error);
  return std::isfinite(t) ? 2 * cdf(complement(StudentsT(freedom), t)) : kUnknown;
}

double freedom_of(const Moments& sample) { return static_cast<double>(sample.count()) - 1; }

}  // namespace

void Moments::add(double number) {
  const double before = count_ == 0 ? number : mean();
  ++count_;
  sum_ += number;
  // Welford's update, and Pebay's for the third moment.
  const double square = (number - before) * (number - mean());
  const double shift = (number - before) / static_cast<double>(count_);
  cubed_deviations_ +=
      shift * (square * (static_cast<double>(count_) - 2) - 3 * squared_deviations_);
  squared_deviations_ += square;
}

double Moments::variance() const {
  return count_ < 2 ? kUnknown : std::max(squared_deviations_, 0.0) / freedom_of(*this);
}

double Moments::error() const { return std::sqrt(variance() / static_cast<double>(count_)); }

double Moments::skewness() const {
  const double spread = squared_deviations_ / static_cast<double>(count_);
  const bool varies = std::sqrt(spread) > 1e-9 * std::abs(mean());
  return varies ? cubed_deviations_ / (squared_deviations_ * std::sqrt(spread)) : kUnknown;
}

double interval_width(std::uint64_t count, double confidence) {
  return count < 2 ? kUnknown
                   : quantile(StudentsT(static_cast<double>(count - 1)), (1 + confidence) / 2);
}

Estimate estimate(const Moments& sample) {
  const double mean = sample.mean();
  const double margin = interval_width(sample.count()) * sample.error();
  return {mean, {mean - margin, mean + margin}};
}

// Cochran's rule.
double trials_for_skewness(double skewness) { return 25 * skewness * skewness; }

// Samples from a population whose intervals cover well often reach a skewness of 2 by chance.
bool is_too_skewed(double skewness, std::uint64_t trials) {
  constexpr double kMild = 3;
  return std::abs(skewness) > kMild && static_cast<double>(trials) < trials_for_skewness(skewness);
}

double paired_t_test(const Moments& differences) {
  return two_sided(differences.mean(), differences.error(), freedom_of(differences));
}

double unpaired_t_test(const Moments& first, const Moments& second) {
  const double a = first.error() * first.error();
  const double b = second.error() * second.error();
  const double share = a / (a + b);
  const double freedom =
      1 / (share * share / freedom_of(first) + (1 - share) * (1 - share) / freedom_of(second));
  return two_sided(first.mean() - second.mean(), std::sqrt(a + b), freedom);
}

Anova anova(std::span<const Moments> groups) {
  double count = 0;
  double sum = 0;
  for (const Moments& group : groups) {
    count += static_cast<double>(group.count());
    sum += static_cast<double>(group.count()) * group.mean();
  }
  double between = 0;
  double within = 0;
  for (const Moments& group : groups) {
    const double offset = group.mean() - sum / count;
    between += static_cast<double>(group.count()) * offset * offset;
    within += group.count() < 2 ? 0 : freedom_of(group) * group.variance();
  }
  const double group_freedom = static_cast<double>(groups.size()) - 1;
  const double error_freedom = count - static_cast<double>(groups.size());
  const double f = (between / group_freedom) / (within / error_freedom);
  if (group_freedom < 1 || error_freedom < 1 || std::isnan(f)) {
    return {};
  }
  return {f, std::isinf(f) ? 0 : cdf(complement(FisherF(group_freedom, error_freedom), f))};
}

}  // namespace muster
