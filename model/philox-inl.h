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

HWY_BEFORE_NAMESPACE();
namespace muster::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
constexpr hn::CappedTag<std::uint32_t, kBlock> kWords;
constexpr hn::RebindToSigned<decltype(kWords)> kIntegers;
using Words = hn::Vec<decltype(kWords)>;

HWY_INLINE Words all(std::uint32_t word) { return Set(kWords, word); }

struct Product {
  Words high;
  Words low;
};

HWY_INLINE Product multiply(Words words, std::uint32_t factor) {
#if HWY_TARGET == HWY_SCALAR
  const std::uint64_t product = std::uint64_t{GetLane(words)} * factor;
  return {all(product >> 32), all(product)};
#else
  constexpr hn::Repartition<std::uint64_t, decltype(kWords)> kPairs;
  const Words odd_words = BitCast(kWords, hn::ShiftRight<32>(BitCast(kPairs, words)));
  const auto even = MulEven(words, all(factor));
  const auto odd = MulEven(odd_words, all(factor));
  return {OddEven(BitCast(kWords, odd), BitCast(kWords, hn::ShiftRight<32>(even))),
          OddEven(BitCast(kWords, hn::ShiftLeft<32>(odd)), BitCast(kWords, even))};
#endif
}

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

HWY_INLINE Keys same_key(RandomKey key) { return {all(key), all(key >> 32)}; }

/// Philox 4x32-10.
HWY_INLINE Counter philox(Counter counter, Keys key) {
  for (int round = 0; round < 10; ++round) {
    const Product first = multiply(counter.a, 0xD2511F53);
    const Product second = multiply(counter.c, 0xCD9E8D57);
    counter = {second.high ^ (counter.b ^ key.low), second.low, first.high ^ (counter.d ^ key.high),
               first.low};
    key = {key.low + all(0x9E3779B9), key.high + all(0xBB67AE85)};
  }
  return counter;
}

/// `derive_key` for the vector of indices that starts at `lane`.
HWY_INLINE Keys derived(RandomKey parent, std::uint32_t label, const WordPairs& indices,
                        std::size_t lane) {
  const Counter block = philox({all(0xffffffff), all(label), LoadU(kWords, &indices.first[lane]),
                                LoadU(kWords, &indices.second[lane])},
                               same_key(parent));
  return {block.b, block.a};
}

}  // namespace muster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
