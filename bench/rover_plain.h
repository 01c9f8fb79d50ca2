#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numbers>
#include <vector>

// The rover problem as one would first write it: scalar, in double precision, with angles and the
// standard library. It shares no code with Muster. The tests use it as an oracle, and the
// benchmark as a baseline.
namespace plain {

constexpr double kPi = std::numbers::pi;
constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr double kMinSquared = 25;

struct Rover {
  double x = 0;
  double y = 0;
  double heading = 0;
};

struct Poi {
  double x = 0;
  double y = 0;
  double value = 0;
};

using Readings = std::array<double, 8>;
using Network = std::array<double, 112>;

inline double delta(double dx, double dy) { return std::max(dx * dx + dy * dy, kMinSquared); }

/// Adds one term of equation 6 or 7 to its quadrant's sensor.
inline void add_signal(const Rover& rover, double x, double y, double value, double range,
                       double* quadrants) {
  const double dx = x - rover.x;
  const double dy = y - rover.y;
  if (dx * dx + dy * dy > range * range) {
    return;
  }
  const double angle = dx == 0 && dy == 0 ? 0 : std::atan2(dy, dx) - rover.heading;
  const double quarters = angle * (2 / kPi) + 4;
  const int whole = static_cast<int>(quarters);
  quadrants[whole % 4] += value / delta(dx, dy) * (1 - std::abs(quarters - whole - 0.5));
}

inline Readings sense(const std::vector<Rover>& rovers, std::size_t self,
                      const std::vector<Poi>& pois, double range = kInfinity) {
  Readings readings{};
  for (const Poi& poi : pois) {
    add_signal(rovers[self], poi.x, poi.y, poi.value, range, readings.data());
  }
  for (std::size_t other = 0; other < rovers.size(); ++other) {
    if (other != self) {
      add_signal(rovers[self], rovers[other].x, rovers[other].y, 1, range, readings.data() + 4);
    }
  }
  return readings;
}

template <std::size_t kUnits, std::size_t kInputs>
std::array<double, kUnits> layer(const double* weights, const std::array<double, kInputs>& inputs) {
  std::array<double, kUnits> units{};
  for (double& unit : units) {
    double sum = *weights++;
    for (const double input : inputs) {
      sum += *weights++ * input;
    }
    unit = 1 / (1 + std::exp(-sum));
  }
  return units;
}

inline std::array<double, 2> run(const Network& network, const Readings& inputs) {
  return layer<2>(network.data() + 90, layer<10>(network.data(), inputs));
}

inline void move(Rover& rover, double forward, double left, double size) {
  if (forward == 0 && left == 0) {
    return;
  }
  const double dx = forward * std::cos(rover.heading) - left * std::sin(rover.heading);
  const double dy = forward * std::sin(rover.heading) + left * std::cos(rover.heading);
  rover = {std::clamp(rover.x + dx, 0.0, size), std::clamp(rover.y + dy, 0.0, size),
           std::atan2(dy, dx)};
}

/// Returns G for one step, and adds each rover's D to `rewards`, in one pass.
inline double judge(const std::vector<Rover>& rovers, const std::vector<Poi>& pois,
                    std::vector<double>& rewards) {
  double global = 0;
  for (const Poi& poi : pois) {
    double first = kInfinity;
    double second = kInfinity;
    std::size_t nearest = 0;
    for (std::size_t rover = 0; rover < rovers.size(); ++rover) {
      const double distance = delta(poi.x - rovers[rover].x, poi.y - rovers[rover].y);
      second = std::min(second, std::max(first, distance));
      nearest = distance < first ? rover : nearest;
      first = std::min(first, distance);
    }
    global += poi.value / first;
    rewards[nearest] += poi.value / first - poi.value / second;
  }
  return global;
}

}  // namespace plain
