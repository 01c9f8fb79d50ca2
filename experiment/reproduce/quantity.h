#pragma once

#include <span>
#include <vector>

#include "results/statistics/statistics.h"

namespace muster {

/// A mean over trials, or arithmetic on such means. It keeps each trial's first-order effect on the
/// value (the delta method), so its standard error is that of paired trials.
class Quantity {
 public:
  /// An exact number.
  explicit Quantity(double value = 0) : value_(value) {}
  /// `cut_off` says whether the step limit ended any of them.
  static Quantity mean_of(std::span<const double> trials, bool cut_off = false);
  /// An exact number that was computed from these.
  static Quantity derived(double value, std::span<const Quantity> sources);

  double value() const { return value_; }
  bool exact() const { return effects_.empty(); }
  /// Whether it rests on a lower bound, so that its true value is unknown.
  bool cut_off() const { return cut_off_; }
  /// How far its interval reaches to either side; 0 if it is exact.
  double margin(double confidence = 0.95) const;
  /// For a plain mean: its trials, and the largest of them.
  Moments moments() const;
  double largest() const;

  /// These throw InputError if the two have different numbers of trials.
  friend Quantity operator+(const Quantity& a, const Quantity& b);
  friend Quantity operator-(const Quantity& a, const Quantity& b);
  friend Quantity operator*(const Quantity& a, const Quantity& b);
  friend Quantity operator/(const Quantity& a, const Quantity& b);

 private:
  Quantity& add_effects(const Quantity& source, double slope);

  double value_;
  bool cut_off_ = false;
  std::vector<double> effects_;
};

}  // namespace muster
