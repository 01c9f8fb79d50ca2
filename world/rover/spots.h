#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

#include "model/bulk_random.h"

namespace muster::rover {

constexpr float kFar = std::numeric_limits<float>::infinity();

enum class Layout : std::uint8_t {
  kOneTrial,
  /// A block holds the same rover or POI of `kBlock` trials, in which nobody is down.
  kManyTrials
};

/// Rovers or POIs, with a column for each number, as vector code wants them. A whole vector can be
/// loaded from any spot. The columns lie back to back, so that many small trials fit the cache.
class Spots {
 public:
  Spots() = default;
  Spots(const Spots&) = delete;
  Spots& operator=(const Spots&) = delete;

  void resize(std::size_t new_count) {
    count = new_count;
    numbers_.resize(kColumns * count + kBlock);
    ids_.resize(count + kBlock);
    x = numbers_.data();
    y = x + count;
    value = y + count;
    heading_x = value + count;
    heading_y = heading_x + count;
    id = ids_.data();
  }

  std::size_t count = 0;
  float* x = nullptr;
  float* y = nullptr;
  float* value = nullptr;  ///< A rover's is 1, or 0 while it is down.
  float* heading_x = nullptr;
  float* heading_y = nullptr;
  std::uint32_t* id = nullptr;  ///< A rover's slot, or a POI's place in its grid's order.

 private:
  static constexpr std::size_t kColumns = 5;

  std::vector<float> numbers_;
  std::vector<std::uint32_t> ids_;
};

/// At most `kBlock` spots in a row.
struct Block {
  std::size_t first = 0;
  std::size_t count = 0;
};

}  // namespace muster::rover
