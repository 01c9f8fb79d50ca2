// Philox on vectors, for files that Highway compiles once for each instruction set.
#if defined(MUSTER_MODEL_PHILOX_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MUSTER_MODEL_PHILOX_INL_H
#undef MUSTER_MODEL_PHILOX_INL_H
#else
#define MUSTER_MODEL_PHILOX_INL_H
#endif

#include <hwy/highway.h>

#include <cstdint>

#include "model/bulk_random.h"
#include "model/philox.h"

HWY_BEFORE_NAMESPACE();
namespace muster::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
constexpr hn::CappedTag<std::uint32_t, kBlock> kWords;
constexpr hn::RebindToSigned<decltype(kWords)> kIntegers;
using Words = hn::Vec<decltype(kWords)>;

HWY_INLINE Words all(std::uint32_t word) { return Set(kWords, word); }

struct Counter {
  Words a;
  Words b;
  Words c;
  Words d;
};

/// A `RandomKey` in each lane.
struct Keys {
  Words low;
  Words high;
};

#if HWY_TARGET == HWY_SCALAR

template <bool kSameKey = false>
HWY_INLINE Counter philox(Counter counter, Keys key) {
  const auto [a, b, c, d] = philox_block(
      std::uint64_t{GetLane(key.high)} << 32 | GetLane(key.low),
      {GetLane(counter.a), GetLane(counter.b), GetLane(counter.c), GetLane(counter.d)});
  return {all(a), all(b), all(c), all(d)};
}

#else

constexpr hn::Repartition<std::uint64_t, decltype(kWords)> kPairs;

HWY_INLINE Words odd_to_even(Words words) {
  return BitCast(kWords, hn::ShiftRight<32>(BitCast(kPairs, words)));
}

HWY_INLINE Words interleave(Words even, Words odd) {
  return OddEven(BitCast(kWords, hn::ShiftLeft<32>(BitCast(kPairs, odd))), even);
}

/// One round in the even lanes. The odd ones make room for the products, and end up as rubbish.
HWY_INLINE Counter even_round(const Counter& counter, const Keys& key) {
  const Words first = BitCast(kWords, MulEven(counter.a, all(kPhiloxFactors[0])));
  const Words second = BitCast(kWords, MulEven(counter.c, all(kPhiloxFactors[1])));
  return {odd_to_even(second) ^ (counter.b ^ key.low), second,
          odd_to_even(first) ^ (counter.d ^ key.high), first};
}

HWY_INLINE Keys next_round(const Keys& key) {
  return {key.low + all(kPhiloxKeySteps[0]), key.high + all(kPhiloxKeySteps[1])};
}

/// With `kSameKey`, all lanes have one key, which saves work.
template <bool kSameKey = false>
HWY_INLINE Counter philox(Counter even, Keys key) {
  Counter odd{odd_to_even(even.a), odd_to_even(even.b), odd_to_even(even.c), odd_to_even(even.d)};
  Keys odd_key{odd_to_even(key.low), odd_to_even(key.high)};
#pragma GCC unroll 10
  for (int round = 0; round < kPhiloxRounds; ++round) {
    even = even_round(even, key);
    odd = even_round(odd, kSameKey ? key : odd_key);
    key = next_round(key);
    odd_key = next_round(odd_key);
  }
  return {interleave(even.a, odd.a), interleave(even.b, odd.b), interleave(even.c, odd.c),
          interleave(even.d, odd.d)};
}

#endif

HWY_INLINE Counter philox(Counter counter, RandomKey key) {
  return philox<true>(counter, Keys{all(key), all(key >> 32)});
}

/// `derive_key` for a vector of indices, given by their low and high words.
HWY_INLINE Keys derived(RandomKey parent, std::uint32_t label, Words low, Words high) {
  const Counter block = philox({all(kBlockOfKeys), all(label), low, high}, parent);
  return {block.b, block.a};
}

}  // namespace muster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
