#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "model/point.h"
#include "model/random.h"
#include "model/scenario/key.h"
#include "model/scenario/settings.h"

namespace muster {

/// What the radio asks a world about its agents. A radio model also meets the coordinator on the
/// radio here, as the slot after the last agent; a world never does.
class Space {
 public:
  static constexpr std::int64_t kNoGroup = -1;

  virtual ~Space() = default;
  virtual Point position(std::size_t agent) const = 0;
  virtual bool in_sight(std::size_t /*from*/, std::size_t /*to*/) const { return true; }
  virtual std::int64_t group(std::size_t /*agent*/) const { return kNoGroup; }
  /// The obstacles on the line of sight between two places; 0 if they are in sight of each other.
  virtual std::size_t walls(Point /*from*/, Point /*to*/) const { return 0; }
};

/// Whom a broadcast can reach at best. The radio finds them without trying every pair.
enum class Reach : std::uint8_t { kNobody, kEveryone, kRange, kGroup };

/// Whether nothing blocks the way between two agents within reach. Threads call it at once.
using Clearance = std::function<bool(const Space&, std::size_t sender, std::size_t receiver)>;

/// Whether a link within reach carries in this tick, by draws from a stream that is the link's and
/// the tick's own. Threads call it at once.
using Fading =
    std::function<bool(const Space&, std::size_t sender, std::size_t receiver, Random& random)>;

/// A radio model's entry in the registry. Loss, delay, size and cuts apply on top of any model.
struct RadioSpec {
  std::string name;
  std::string help;
  std::string domain;  ///< Empty if it serves every domain.
  std::vector<Key> keys;
  Reach reach = Reach::kEveryone;
  /// Optional. What it blocks counts as dropped by sight.
  std::function<Clearance(const Settings&)> build;
  /// Optional. What it stops counts as loss.
  std::function<Fading(const Settings&)> build_fading;
};

/// What became of a message at one receiver. The first cause that applies, in the order size,
/// range, sight, cut, loss, dead, congestion, is the one that counts. Results and recordings store
/// these numbers, so a new cause goes last.
enum class Fate : std::uint8_t {
  kDelivered,
  kRange,
  kSight,
  kLoss,
  kSize,
  kDead,
  kCut,
  kCongestion
};

constexpr auto kFateNames = std::to_array<std::string_view>(
    {"delivered", "range", "sight", "loss", "size", "dead", "cut", "congestion"});

}  // namespace muster
