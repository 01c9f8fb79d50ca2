#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "model/scenario/key.h"
#include "model/scenario/settings.h"

namespace muster {

struct Point {
  double x = 0;
  double y = 0;
};

/// What the radio asks a world about its agents.
class Space {
 public:
  static constexpr std::int64_t kNoGroup = -1;

  virtual ~Space() = default;
  virtual Point position(std::size_t agent) const = 0;
  virtual bool in_sight(std::size_t /*from*/, std::size_t /*to*/) const { return true; }
  virtual std::int64_t group(std::size_t /*agent*/) const { return kNoGroup; }
};

/// Whom a broadcast can reach at best. The radio finds them without trying every pair.
enum class Reach : std::uint8_t { kNobody, kEveryone, kRange, kGroup };

/// Whether nothing blocks the way between two agents within reach. Threads call it at once.
using Clearance = std::function<bool(const Space&, std::size_t sender, std::size_t receiver)>;

/// A radio model's entry in the registry. Loss, delay, size and cuts apply on top of any model.
struct RadioSpec {
  std::string name;
  std::string help;
  std::string domain;  ///< Empty if it serves every domain.
  std::vector<Key> keys;
  Reach reach = Reach::kEveryone;
  /// Optional. What it blocks counts as dropped by sight.
  std::function<Clearance(const Settings&)> build;
};

/// What became of a broadcast at one receiver. The first cause that applies, in the order size,
/// range, sight, cut, loss, dead, is the one that counts.
enum class Fate : std::uint8_t { kDelivered, kRange, kSight, kLoss, kSize, kDead, kCut };

constexpr std::array<std::string_view, 7> kFateNames{"delivered", "range", "sight", "loss",
                                                     "size",      "dead",  "cut"};

}  // namespace muster
