#pragma once

#include <array>
#include <cstddef>
#include <span>

#include "model/bulk_random.h"
#include "model/rover/layout.h"

namespace muster::rover {

constexpr std::size_t kHiddenUnits = 10;
constexpr std::size_t kHiddenWeights = (1 + kObservationSize) * kHiddenUnits;
constexpr std::size_t kWeights = kHiddenWeights + kActionSize * (1 + kHiddenUnits);

/// The paper's sigmoid network of eight inputs, ten hidden units and two outputs.
struct Network {
  /// The hidden units' biases, then their weights of the first input, and so on. Then for each
  /// output its bias and its weights.
  std::array<float, kWeights> weights{};
  /// A vector holds more than the hidden units, so the last one loaded reaches into this.
  std::array<float, kBlock - kHiddenUnits> slack{};
};

struct Scales {
  float input = 1;
  float output = 1;  ///< An action is this times the output's distance from one half.
};

/// Runs network k on the k-th observation, and writes the k-th action.
void run(std::span<const Network* const> networks, std::span<const float> observations,
         Scales scales, std::span<float> actions);

/// A network whose weights are uniform in (-1, 1), made from as many numbers in (0, 1).
Network random_network(std::span<const float> uniforms);

void remove_biases(Network& network);

/// Adds Cauchy noise of the given scale to each weight, made from as many numbers in (0, 1).
void mutate(const Network& parent, std::span<const float> uniforms, float scale, Network& child);

}  // namespace muster::rover
