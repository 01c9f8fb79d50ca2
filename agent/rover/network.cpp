#include "agent/rover/network.h"

#include <algorithm>
#include <numbers>

#include "base/simd_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "agent/rover/network.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace muster::rover::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
constexpr hn::CappedTag<float, kBlock> kTag;
constexpr hn::RebindToUnsigned<decltype(kTag)> kBitsTag;
using Floats = hn::Vec<decltype(kTag)>;

HWY_INLINE Floats all(float number) { return Set(kTag, number); }

/// Good to 3e-6 of itself.
HWY_INLINE Floats sigmoid(Floats x) {
  // exp(-x) = 2^whole * 2^rest. Adding the constant rounds, and leaves the biased exponent of
  // 2^whole in the lowest bits.
  const Floats power = Min(Max(x * all(-std::numbers::log2e_v<float>), all(-60)), all(60));
  const Floats shifted = power + all(0x1.8p23F + 127);
  const Floats rest = power - (shifted - all(0x1.8p23F + 127));
  Floats series = all(0.00958285F) * rest + all(0.05590642F);
  series = series * rest + all(0.24024099F);
  series = series * rest + all(0.69312419F);
  series = series * rest + all(1);
  const Floats scale = BitCast(kTag, hn::ShiftLeft<23>(BitCast(kBitsTag, shifted)));
  return all(1) / (all(1) + series * scale);
}

using Units = std::array<float, kBlock>;

/// A hidden unit in each lane. The lanes beyond them compute harmless nonsense.
HWY_INLINE void sum_hidden(const float* weights, const float* readings, float scale, Units& sums) {
  for (std::size_t unit = 0; unit < kHiddenUnits; unit += Lanes(kTag)) {
    const auto term = [&](std::size_t input) HWY_ATTR {
      return LoadU(kTag, weights + (1 + input) * kHiddenUnits + unit) * all(readings[input]);
    };
    const Floats sum =
        ((term(0) + term(1)) + (term(2) + term(3))) + ((term(4) + term(5)) + (term(6) + term(7)));
    StoreU(LoadU(kTag, weights + unit) + all(scale) * sum, kTag, &sums[unit]);
  }
}

/// Turns the hidden units' sums into the terms of each output's sum.
HWY_INLINE void weigh_hidden(const float* weights, std::array<Units, kActionSize>& terms) {
  for (std::size_t unit = 0; unit < kHiddenUnits; unit += Lanes(kTag)) {
    const Floats hidden = sigmoid(LoadU(kTag, &terms[0][unit]));
    StoreU(hidden * LoadU(kTag, weights + 1 + unit), kTag, &terms[0][unit]);
    StoreU(hidden * LoadU(kTag, weights + 2 + kHiddenUnits + unit), kTag, &terms[1][unit]);
  }
}

HWY_INLINE float sum_output(float bias, const Units& terms) {
  return ((terms[0] + terms[1]) + (terms[2] + terms[3])) +
         ((terms[4] + terms[5]) + (terms[6] + terms[7])) + ((terms[8] + terms[9]) + bias);
}

/// Takes at most a block of networks through each stage in turn, so that their waits overlap.
void run_block(std::span<const Network* const> networks, const float* observations, Scales scales,
               float* actions) {
  alignas(64) std::array<std::array<Units, kActionSize>, kBlock> terms;
  alignas(64) std::array<float, kActionSize * kBlock> outputs{};
  const std::size_t count = networks.size();
  for (std::size_t row = 0; row < count; ++row) {
    sum_hidden(networks[row]->weights.data(), observations + row * kObservationSize, scales.input,
               terms[row][0]);
  }
  for (std::size_t row = 0; row < count; ++row) {
    weigh_hidden(&networks[row]->weights[kHiddenWeights], terms[row]);
  }
  for (std::size_t row = 0; row < count; ++row) {
    const float* biases = &networks[row]->weights[kHiddenWeights];
    outputs[2 * row] = sum_output(biases[0], terms[row][0]);
    outputs[2 * row + 1] = sum_output(biases[1 + kHiddenUnits], terms[row][1]);
  }
  for (std::size_t next = 0; next < kActionSize * count; next += Lanes(kTag)) {
    const Floats output = sigmoid(LoadU(kTag, &outputs[next]));
    StoreU(all(scales.output) * (output - all(0.5F)), kTag, &outputs[next]);
  }
  std::copy_n(outputs.begin(), kActionSize * count, actions);
}

/// tan(pi * x) for x within (-1/2, 1/2), good to 2e-6 of itself: the poles, times a smooth rest.
HWY_INLINE Floats tan_pi(Floats x) {
  const Floats square = x * x;
  Floats series = all(-0.06547821F) * square + all(-0.13275823F);
  series = series * square + all(-0.55782901F);
  series = series * square + all(0.78539859F);
  return x * series / ((all(0.5F) - x) * (all(0.5F) + x));
}

void add_cauchy(const Network& parent, const float* uniforms, float scale, Network& child) {
  static_assert(kWeights % kBlock == 0);
  for (std::size_t next = 0; next < kWeights; next += Lanes(kTag)) {
    const Floats noise = tan_pi(LoadU(kTag, uniforms + next) - all(0.5F));
    StoreU(LoadU(kTag, &parent.weights[next]) + all(scale) * noise, kTag, &child.weights[next]);
  }
}

}  // namespace muster::rover::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace muster::rover {

HWY_EXPORT(run_block);
HWY_EXPORT(add_cauchy);

void run(std::span<const Network* const> networks, std::span<const float> observations,
         Scales scales, std::span<float> actions) {
  for (std::size_t row = 0; row < networks.size(); row += kBlock) {
    HWY_DYNAMIC_DISPATCH(run_block)(networks.subspan(row, std::min(kBlock, networks.size() - row)),
                                    &observations[row * kObservationSize], scales,
                                    &actions[row * kActionSize]);
  }
}

Network random_network(std::span<const float> uniforms) {
  Network network;
  std::ranges::transform(uniforms.first(kWeights), network.weights.begin(),
                         [](float uniform) { return 2 * uniform - 1; });
  return network;
}

void remove_biases(Network& network) {
  std::fill_n(network.weights.begin(), kHiddenUnits, 0.0F);
  for (std::size_t output = 0; output < kActionSize; ++output) {
    network.weights[kHiddenWeights + output * (1 + kHiddenUnits)] = 0;
  }
}

void mutate(const Network& parent, std::span<const float> uniforms, float scale, Network& child) {
  HWY_DYNAMIC_DISPATCH(add_cauchy)(parent, uniforms.data(), scale, child);
}

}  // namespace muster::rover
#endif
