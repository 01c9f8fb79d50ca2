#include "agent/fire/boltzmann.h"

#include <algorithm>

#include "model/portable_math.h"

namespace muster::fire {
namespace {

constexpr double kLargestExponent = 600;

double rating(const Law& law, std::size_t intensity, double strength) {
  const Change alone = law.change(intensity, 0);
  const Change fought = law.change(intensity, strength);
  return (alone.grow - alone.drop) - (fought.grow - fought.drop);
}

}  // namespace

std::vector<Key> Boltzmann::keys() {
  return {{.name = "fire.c1",
           .help = "C1 in a fire's weight, exp(rating / C1) + C2; a small one follows the ratings",
           .low = 1e-300,
           .shared = true},
          {.name = "fire.c2",
           .help = "C2 in a fire's weight; a large one evens the chances out",
           .low = 0,
           .high = 1e100,
           .shared = true}};
}

std::function<Value::Table(const Settings&)> Boltzmann::constants(std::array<double, 2> plain,
                                                                  std::array<double, 2> tired) {
  return [=](const Settings& settings) {
    const auto [c1, c2] = settings.number("fire.travel.fatigue") > 0 ? tired : plain;
    return Value::Table{{"fire.c1", c1}, {"fire.c2", c2}};
  };
}

Boltzmann::Boltzmann(const Settings& settings, const Physics& physics, bool draws_out_fires)
    : jumps_(physics.fatigue > 0 ? physics.city.width() + physics.city.height() : 1),
      c2_(settings.number("fire.c2")),
      draws_out_fires_(draws_out_fires) {
  const double c1 = settings.number("fire.c1");
  for (std::size_t intensity = 0; intensity <= physics.law.levels(); ++intensity) {
    for (int jump = 0; jump < jumps_; ++jump) {
      exponents_.push_back(rating(physics.law, intensity, physics.strength(jump)) / c1);
    }
  }
  if (std::ranges::max(exponents_) <= kLargestExponent) {
    std::ranges::transform(exponents_, std::back_inserter(weights_),
                           [&](double exponent) { return portable::exp(exponent) + c2_; });
    weights_[0] = draws_out_fires_ ? weights_[0] : 0;
  }
}

std::size_t Boltzmann::draw_among(const std::vector<std::uint32_t>& entries, Random& random) const {
  thread_local std::vector<double> sums;
  sums.resize(entries.size());
  double total = 0;
  if (!weights_.empty()) {
    std::ranges::transform(entries, sums.begin(), [&](auto at) { return total += weights_[at]; });
  } else {
    // Dividing all weights by the largest exponential leaves the chances as they are.
    double top = 0;
    std::ranges::for_each(entries, [&](auto at) { top = std::max(top, exponents_[at]); });
    const double floor = c2_ * portable::exp(-top);
    std::ranges::transform(entries, sums.begin(), [&](auto at) {
      return total +=
             at == 0 && !draws_out_fires_ ? 0 : portable::exp(exponents_[at] - top) + floor;
    });
  }
  return std::ranges::upper_bound(sums, random.uniform() * total) - sums.begin();
}

}  // namespace muster::fire
