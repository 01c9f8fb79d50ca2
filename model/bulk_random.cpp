#include "model/bulk_random.h"

#include "base/simd_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "model/bulk_random.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "model/philox-inl.h"

HWY_BEFORE_NAMESPACE();
namespace muster::HWY_NAMESPACE {

constexpr hn::RebindToFloat<decltype(kWords)> kFloats;

HWY_INLINE auto to_uniform(Words bits) {
  const Words odd = hn::ShiftRight<8>(bits) | all(1);
  return ConvertTo(kFloats, BitCast(kIntegers, odd)) * Set(kFloats, 0x1p-24F);
}

void fill(RandomKey key, std::uint32_t purpose, std::uint32_t tick, std::vector<float>& numbers) {
  for (std::size_t block = 0; 4 * block < numbers.size(); block += Lanes(kWords)) {
    const auto [a, b, c, d] = philox({Iota(kWords, block), all(purpose), all(tick), all(0)}, key);
    StoreInterleaved4(to_uniform(a), to_uniform(b), to_uniform(c), to_uniform(d), kFloats,
                      &numbers[4 * block]);
  }
}

}  // namespace muster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace muster {

HWY_EXPORT(fill);

void draw_uniforms(RandomKey key, std::uint32_t purpose, std::uint32_t tick, std::size_t count,
                   std::vector<float>& numbers) {
  constexpr std::size_t kAtOnce = 4 * kBlock;
  numbers.resize((count + kAtOnce - 1) / kAtOnce * kAtOnce);
  HWY_DYNAMIC_DISPATCH(fill)(key, purpose, tick, numbers);
}

}  // namespace muster
#endif
