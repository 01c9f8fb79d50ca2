#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "model/rover/layout.h"

namespace muster::rover {

constexpr std::size_t kHiddenUnits = 10;
constexpr std::size_t kWeights =
    kHiddenUnits * (1 + kObservationSize) + kActionSize * (1 + kHiddenUnits);

/// For each hidden unit and then each output, its bias and the weights of its inputs.
using Weights = std::array<float, kWeights>;

/// One of the paper's sigmoid networks for each lane, stored so that vector code runs them at once.
class Networks {
 public:
  explicit Networks(std::size_t lanes);

  void set_weights(std::size_t lane, const Weights& weights);
  float& input(std::size_t lane, std::size_t sensor) { return inputs_[sensor * lanes_ + lane]; }
  /// Runs at least the lanes from `begin` up to, but without, `end`.
  void run(std::size_t begin, std::size_t end);
  /// In (0, 1).
  float output(std::size_t lane, std::size_t part) const { return outputs_[part][lane]; }

 private:
  // A lane's neighbours in memory are the other lanes. A vector that passes the last lane computes
  // harmless nonsense from the next row, so a single lane takes no more memory than it needs.
  std::size_t lanes_;
  std::vector<float> weights_;
  std::vector<float> inputs_;
  std::array<std::vector<float>, kActionSize> outputs_;
};

/// Adds Cauchy noise of the given scale to each weight, made from as many numbers in (0, 1).
void mutate(const Weights& parent, std::span<const float> uniforms, float scale, Weights& child);

}  // namespace muster::rover
