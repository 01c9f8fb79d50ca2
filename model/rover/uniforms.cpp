#include "model/rover/uniforms.h"

#include "model/rover/simd_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "model/rover/uniforms.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace muster::rover::HWY_NAMESPACE {

#if HWY_TARGET == HWY_SCALAR

void fill(RandomKey key, std::uint32_t purpose, std::uint32_t tick, std::vector<float>& numbers) {
  Random random(key, purpose, tick);
  for (float& number : numbers) {
    number = static_cast<float>(random.bits() >> 8 | 1) * 0x1p-24F;
  }
}

#else

namespace hn = hwy::HWY_NAMESPACE;
constexpr hn::CappedTag<std::uint32_t, kBlock> kWords;
constexpr hn::Repartition<std::uint64_t, decltype(kWords)> kPairs;
constexpr hn::RebindToSigned<decltype(kWords)> kIntegers;
constexpr hn::RebindToFloat<decltype(kWords)> kFloats;
using Words = hn::Vec<decltype(kWords)>;

struct Product {
  Words high;
  Words low;
};

HWY_INLINE Product multiply(Words words, std::uint32_t factor) {
  const Words odd_words = BitCast(kWords, hn::ShiftRight<32>(BitCast(kPairs, words)));
  const auto even = MulEven(words, Set(kWords, factor));
  const auto odd = MulEven(odd_words, Set(kWords, factor));
  return {OddEven(BitCast(kWords, odd), BitCast(kWords, hn::ShiftRight<32>(even))),
          OddEven(BitCast(kWords, hn::ShiftLeft<32>(odd)), BitCast(kWords, even))};
}

HWY_INLINE auto to_uniform(Words bits) {
  const Words odd = hn::ShiftRight<8>(bits) | Set(kWords, 1);
  return ConvertTo(kFloats, BitCast(kIntegers, odd)) * Set(kFloats, 0x1p-24F);
}

/// Philox 4x32-10, with a counter in each lane.
void fill(RandomKey key, std::uint32_t purpose, std::uint32_t tick, std::vector<float>& numbers) {
  for (std::size_t counter = 0; 4 * counter < numbers.size(); counter += Lanes(kWords)) {
    Words a = Iota(kWords, counter);
    Words b = Set(kWords, purpose);
    Words c = Set(kWords, tick);
    Words d = Zero(kWords);
    auto low_key = static_cast<std::uint32_t>(key);
    auto high_key = static_cast<std::uint32_t>(key >> 32);
    for (int round = 0; round < 10; ++round) {
      const Product first = multiply(a, 0xD2511F53);
      const Product second = multiply(c, 0xCD9E8D57);
      a = second.high ^ b ^ Set(kWords, low_key);
      b = second.low;
      c = first.high ^ d ^ Set(kWords, high_key);
      d = first.low;
      low_key += 0x9E3779B9;
      high_key += 0xBB67AE85;
    }
    StoreInterleaved4(to_uniform(a), to_uniform(b), to_uniform(c), to_uniform(d), kFloats,
                      &numbers[4 * counter]);
  }
}

#endif

}  // namespace muster::rover::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace muster::rover {

HWY_EXPORT(fill);

void draw_uniforms(RandomKey key, std::uint32_t purpose, std::uint32_t tick, std::size_t count,
                   std::vector<float>& numbers) {
  numbers.resize(round_up(count, 4 * kBlock));
  HWY_DYNAMIC_DISPATCH(fill)(key, purpose, tick, numbers);
}

}  // namespace muster::rover
#endif
