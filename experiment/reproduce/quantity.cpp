#include "experiment/reproduce/quantity.h"

#include <algorithm>
#include <numeric>

#include "base/error.h"

namespace muster {

Quantity Quantity::mean_of(std::span<const double> trials, bool cut_off) {
  Quantity mean(std::accumulate(trials.begin(), trials.end(), 0.0) /
                static_cast<double>(trials.size()));
  for (const double trial : trials) {
    mean.effects_.push_back(trial - mean.value_);
  }
  mean.cut_off_ = cut_off;
  return mean;
}

Quantity Quantity::derived(double value, std::span<const Quantity> sources) {
  Quantity number(value);
  number.cut_off_ = std::ranges::any_of(sources, &Quantity::cut_off);
  return number;
}

double Quantity::margin(double confidence) const {
  return exact() ? 0 : interval_width(effects_.size(), confidence) * moments().error();
}

Moments Quantity::moments() const {
  Moments moments;
  for (const double effect : effects_) {
    moments.add(value_ + effect);
  }
  return moments;
}

double Quantity::largest() const { return value_ + (exact() ? 0 : std::ranges::max(effects_)); }

Quantity& Quantity::add_effects(const Quantity& source, double slope) {
  cut_off_ = cut_off_ || source.cut_off_;
  if (exact()) {
    effects_.resize(source.effects_.size());
  }
  if (!source.exact() && source.effects_.size() != effects_.size()) {
    throw InputError("the cells of one comparison need the same number of trials");
  }
  for (std::size_t trial = 0; trial < source.effects_.size(); ++trial) {
    effects_[trial] += slope * source.effects_[trial];
  }
  return *this;
}

Quantity operator+(const Quantity& a, const Quantity& b) {
  return Quantity(a.value_ + b.value_).add_effects(a, 1).add_effects(b, 1);
}

Quantity operator-(const Quantity& a, const Quantity& b) {
  return Quantity(a.value_ - b.value_).add_effects(a, 1).add_effects(b, -1);
}

Quantity operator*(const Quantity& a, const Quantity& b) {
  return Quantity(a.value_ * b.value_).add_effects(a, b.value_).add_effects(b, a.value_);
}

Quantity operator/(const Quantity& a, const Quantity& b) {
  const double ratio = a.value_ / b.value_;
  return Quantity(ratio).add_effects(a, 1 / b.value_).add_effects(b, -ratio / b.value_);
}

}  // namespace muster
