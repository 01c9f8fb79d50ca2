#include "model/bulk_random.h"

#include "base/simd_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "model/bulk_random.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace muster::HWY_NAMESPACE {

#if HWY_TARGET == HWY_SCALAR

void fill(RandomKey key, std::uint32_t purpose, std::uint32_t tick, std::vector<float>& numbers) {
  Random random(key, purpose, tick);
  for (float& number : numbers) {
    number = static_cast<float>(random.bits() >> 8 | 1) * 0x1p-24F;
  }
}

RandomKey joined(const WordPairs& pairs, std::size_t lane) {
  return std::uint64_t{pairs.second[lane]} << 32 | pairs.first[lane];
}

void derive(RandomKey parent, std::uint32_t label, const WordPairs& indices, WordPairs& keys) {
  for (std::size_t lane = 0; lane < kBlock; ++lane) {
    const RandomKey key = derive_key(parent, label, joined(indices, lane));
    keys.first[lane] = static_cast<std::uint32_t>(key);
    keys.second[lane] = static_cast<std::uint32_t>(key >> 32);
  }
}

#else

namespace hn = hwy::HWY_NAMESPACE;
constexpr hn::CappedTag<std::uint32_t, kBlock> kWords;
constexpr hn::Repartition<std::uint64_t, decltype(kWords)> kPairs;
constexpr hn::RebindToSigned<decltype(kWords)> kIntegers;
constexpr hn::RebindToFloat<decltype(kWords)> kFloats;
using Words = hn::Vec<decltype(kWords)>;

HWY_INLINE Words all(std::uint32_t word) { return Set(kWords, word); }

struct Product {
  Words high;
  Words low;
};

HWY_INLINE Product multiply(Words words, std::uint32_t factor) {
  const Words odd_words = BitCast(kWords, hn::ShiftRight<32>(BitCast(kPairs, words)));
  const auto even = MulEven(words, all(factor));
  const auto odd = MulEven(odd_words, all(factor));
  return {OddEven(BitCast(kWords, odd), BitCast(kWords, hn::ShiftRight<32>(even))),
          OddEven(BitCast(kWords, hn::ShiftLeft<32>(odd)), BitCast(kWords, even))};
}

HWY_INLINE auto to_uniform(Words bits) {
  const Words odd = hn::ShiftRight<8>(bits) | all(1);
  return ConvertTo(kFloats, BitCast(kIntegers, odd)) * Set(kFloats, 0x1p-24F);
}

struct Counter {
  Words a;
  Words b;
  Words c;
  Words d;
};

/// Philox 4x32-10.
HWY_INLINE Counter philox(Counter counter, Words low_key, Words high_key) {
  for (int round = 0; round < 10; ++round) {
    const Product first = multiply(counter.a, 0xD2511F53);
    const Product second = multiply(counter.c, 0xCD9E8D57);
    counter = {second.high ^ (counter.b ^ low_key), second.low, first.high ^ (counter.d ^ high_key),
               first.low};
    low_key = low_key + all(0x9E3779B9);
    high_key = high_key + all(0xBB67AE85);
  }
  return counter;
}

void fill(RandomKey key, std::uint32_t purpose, std::uint32_t tick, std::vector<float>& numbers) {
  for (std::size_t block = 0; 4 * block < numbers.size(); block += Lanes(kWords)) {
    const auto [a, b, c, d] =
        philox({Iota(kWords, block), all(purpose), all(tick), all(0)}, all(key), all(key >> 32));
    StoreInterleaved4(to_uniform(a), to_uniform(b), to_uniform(c), to_uniform(d), kFloats,
                      &numbers[4 * block]);
  }
}

void derive(RandomKey parent, std::uint32_t label, const WordPairs& indices, WordPairs& keys) {
  for (std::size_t lane = 0; lane < kBlock; lane += Lanes(kWords)) {
    const Counter block = philox({all(0xffffffff), all(label), LoadU(kWords, &indices.first[lane]),
                                  LoadU(kWords, &indices.second[lane])},
                                 all(parent), all(parent >> 32));
    StoreU(block.b, kWords, &keys.first[lane]);
    StoreU(block.a, kWords, &keys.second[lane]);
  }
}

#endif

}  // namespace muster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace muster {

HWY_EXPORT(fill);
HWY_EXPORT(derive);

void draw_uniforms(RandomKey key, std::uint32_t purpose, std::uint32_t tick, std::size_t count,
                   std::vector<float>& numbers) {
  constexpr std::size_t kAtOnce = 4 * kBlock;
  numbers.resize((count + kAtOnce - 1) / kAtOnce * kAtOnce);
  HWY_DYNAMIC_DISPATCH(fill)(key, purpose, tick, numbers);
}

WordPairs derive_keys(RandomKey parent, std::uint32_t label, const WordPairs& indices) {
  WordPairs keys;
  HWY_DYNAMIC_DISPATCH(derive)(parent, label, indices, keys);
  return keys;
}

}  // namespace muster
#endif
