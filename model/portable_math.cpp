#include "model/portable_math.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace muster::portable {
namespace {

// ln 2 in two parts; the first has few enough bits that its product with an exponent is exact.
constexpr double kLn2High = 0x1.62e42feep-1;
constexpr double kLn2Low = 0x1.a39ef35793c76p-33;

}  // namespace

double exp(double x) {
  x = std::clamp(x, -800.0, 800.0);  // Past these the result is 0 or infinite.
  const double exponent = std::floor(x * std::numbers::log2e + 0.5);
  const double rest = (x - exponent * kLn2High) - exponent * kLn2Low;
  double series = 1;
#pragma GCC unroll 13
  for (int term = 13; term >= 1; --term) {
    series = 1 + series * (rest * (1.0 / term));
  }
  return std::ldexp(series, static_cast<int>(exponent));
}

double log(double x) {
  int exponent = 0;
  double mantissa = std::frexp(x, &exponent);
  if (mantissa < std::numbers::sqrt2 / 2) {
    mantissa *= 2;
    --exponent;
  }
  // log m = 2 atanh((m - 1) / (m + 1))
  const double ratio = (mantissa - 1) / (mantissa + 1);
  double series = 0;
#pragma GCC unroll 11
  for (int power = 21; power >= 1; power -= 2) {
    series = 1.0 / power + series * (ratio * ratio);
  }
  return exponent * kLn2High + (2 * ratio * series + exponent * kLn2Low);
}

}  // namespace muster::portable
