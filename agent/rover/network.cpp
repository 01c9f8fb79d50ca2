#include "agent/rover/network.h"

#include <numbers>

#include "model/rover/simd_targets.h"
#include "model/rover/uniforms.h"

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

/// `weights` moves on to the next layer.
template <std::size_t kInputs, std::size_t kUnits>
HWY_INLINE void run_layer(const float*& weights, std::size_t stride,
                          const Floats (&inputs)[kInputs], Floats (&units)[kUnits]) {
  for (Floats& unit : units) {
    unit = LoadU(kTag, weights);
    weights += stride;
#pragma GCC unroll 10
    for (std::size_t input = 0; input < kInputs; ++input) {
      unit = unit + LoadU(kTag, weights) * inputs[input];
      weights += stride;
    }
  }
  for (Floats& unit : units) {
    unit = sigmoid(unit);
  }
}

void run_lanes(const float* weights, const float* inputs, std::size_t stride, std::size_t begin,
               std::size_t end, std::array<std::vector<float>, kActionSize>& outputs) {
  for (std::size_t lane = begin; lane < end; lane += Lanes(kTag)) {
    Floats sensors[kObservationSize];
#pragma GCC unroll 8
    for (std::size_t sensor = 0; sensor < kObservationSize; ++sensor) {
      sensors[sensor] = LoadU(kTag, inputs + sensor * stride + lane);
    }
    const float* next = weights + lane;
    Floats hidden[kHiddenUnits];
    run_layer(next, stride, sensors, hidden);
    Floats parts[kActionSize];
    run_layer(next, stride, hidden, parts);
    for (std::size_t part = 0; part < kActionSize; ++part) {
      StoreU(parts[part], kTag, &outputs[part][lane]);
    }
  }
}

/// tan(pi * x) for x within (-1/2, 1/2), good to 2e-6 of itself: the poles, times a smooth rest.
HWY_INLINE Floats tan_pi(Floats x) {
  const Floats square = x * x;
  Floats series = all(-0.06547821F) * square + all(-0.13275823F);
  series = series * square + all(-0.55782901F);
  series = series * square + all(0.78539859F);
  return x * series / ((all(0.5F) - x) * (all(0.5F) + x));
}

void add_cauchy(const Weights& parent, const float* uniforms, float scale, Weights& child) {
  static_assert(kWeights % kBlock == 0);
  for (std::size_t next = 0; next < kWeights; next += Lanes(kTag)) {
    const Floats noise = tan_pi(LoadU(kTag, uniforms + next) - all(0.5F));
    StoreU(LoadU(kTag, &parent[next]) + all(scale) * noise, kTag, &child[next]);
  }
}

}  // namespace muster::rover::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace muster::rover {

HWY_EXPORT(run_lanes);
HWY_EXPORT(add_cauchy);

Networks::Networks(std::size_t lanes)
    : lanes_(lanes),
      weights_(kWeights * lanes + kBlock),
      inputs_(kObservationSize * lanes + kBlock) {
  outputs_.fill(std::vector<float>(lanes + kBlock));
}

void Networks::set_weights(std::size_t lane, const Weights& weights) {
  for (std::size_t next = 0; next < kWeights; ++next) {
    weights_[next * lanes_ + lane] = weights[next];
  }
}

void Networks::run(std::size_t begin, std::size_t end) {
  HWY_DYNAMIC_DISPATCH(run_lanes)(weights_.data(), inputs_.data(), lanes_, begin, end, outputs_);
}

void mutate(const Weights& parent, std::span<const float> uniforms, float scale, Weights& child) {
  HWY_DYNAMIC_DISPATCH(add_cauchy)(parent, uniforms.data(), scale, child);
}

}  // namespace muster::rover
#endif
