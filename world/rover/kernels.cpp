#include "world/rover/kernels.h"

#include "base/simd_targets.h"
#include "world/rover/config.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "world/rover/kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace muster::rover::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
constexpr hn::CappedTag<float, kBlock> kTag;
constexpr hn::RebindToUnsigned<decltype(kTag)> kIdTag;
using Floats = hn::Vec<decltype(kTag)>;

HWY_INLINE Floats all(float number) { return Set(kTag, number); }

struct Vectors {
  Floats x;
  Floats y;
};

HWY_INLINE Vectors load(const Pairs& pairs, std::size_t lane) {
  return {LoadU(kTag, &pairs.x[lane]), LoadU(kTag, &pairs.y[lane])};
}

HWY_INLINE Floats distance(const Vectors& from, const Spot& to, const Metric& metric) {
  const Floats dx = all(to.x) - from.x;
  const Floats dy = all(to.y) - from.y;
  const Floats squared = dx * dx + dy * dy;
  return IfThenElse(squared > all(metric.max_squared), all(kFar),
                    Max(squared, all(metric.min_squared)));
}

/// Moves the rovers from `first` on, for as long as they fill a vector. Returns the first of the
/// rest.
template <class Tag>
std::size_t drive_vectors(Tag tag, std::size_t first, std::span<Rover> rovers, const float* actions,
                          float speed, float size) {
  for (; first + Lanes(tag) <= rovers.size(); first += Lanes(tag)) {
    auto* numbers = reinterpret_cast<float*>(&rovers[first]);
    hn::Vec<Tag> x, y, heading_x, heading_y, forward, left;
    LoadInterleaved4(tag, numbers, x, y, heading_x, heading_y);
    LoadInterleaved2(tag, actions + first * kActionSize, forward, left);
    forward = Clamp(forward, Set(tag, -speed), Set(tag, speed));
    left = Clamp(left, Set(tag, -speed), Set(tag, speed));
    const auto dx = forward * heading_x - left * heading_y;
    const auto dy = forward * heading_y + left * heading_x;
    const auto length = Sqrt(dx * dx + dy * dy);
    // A shorter move has no direction that single precision could tell.
    const auto turns = length > Set(tag, 1e-15F);
    StoreInterleaved4(Clamp(x + dx, Zero(tag), Set(tag, size)),
                      Clamp(y + dy, Zero(tag), Set(tag, size)),
                      IfThenElse(turns, dx / length, heading_x),
                      IfThenElse(turns, dy / length, heading_y), tag, numbers);
  }
  return first;
}

void drive_all(std::span<Rover> rovers, const float* actions, float speed, float size) {
  const std::size_t rest =
      drive_vectors(hn::CappedTag<float, 4>(), 0, rovers, actions, speed, size);
  drive_vectors(hn::CappedTag<float, 1>(), rest, rovers, actions, speed, size);
}

/// What the lanes see of one source, before its angle is worked out.
struct Sighting {
  Floats forward;
  Floats left;
  Floats strength;  ///< Its value over its distance.
  Floats tangent;   ///< Of the angle between it and the middle of its quadrant.
};

HWY_INLINE Sighting sight(const Vectors& place, const Vectors& heading, const Spot& source,
                          const Metric& metric) {
  const Floats dx = all(source.x) - place.x;
  const Floats dy = all(source.y) - place.y;
  const Floats forward = dx * heading.x + dy * heading.y;
  const Floats left = dy * heading.x - dx * heading.y;
  // The tiny term makes a zero offset lie straight ahead.
  const Floats along = Abs(forward) + all(1e-30F);
  const Floats across = Abs(left);
  return {forward, left, all(source.value) / distance(place, source, metric),
          Abs(along - across) / (along + across)};
}

/// 1 - atan(tangent) / 90 degrees: a minimax fit that is good to 8e-6.
HWY_INLINE Floats centrality(Floats tangent) {
  const Floats square = tangent * tangent;
  Floats series = all(0.01327041F) * square + all(-0.05421186F);
  series = series * square + all(0.11469299F);
  series = series * square + all(-0.21027854F);
  series = series * square + all(0.63653465F);
  return all(1) - series * tangent;
}

struct Quadrants {
  Floats front_left;
  Floats back_left;
  Floats back_right;
  Floats front_right;
};

HWY_INLINE void add_signal(const Sighting& sighting, Quadrants& sums) {
  const Floats signal = sighting.strength * centrality(sighting.tangent);
  const auto behind = sighting.forward < all(0);
  const auto right = sighting.left < all(0);
  const Floats front = IfThenZeroElse(behind, signal);
  const Floats back = IfThenElseZero(behind, signal);
  sums = {IfThenElse(right, sums.front_left, sums.front_left + front),
          IfThenElse(right, sums.back_left, sums.back_left + back),
          IfThenElse(right, sums.back_right + back, sums.back_right),
          IfThenElse(right, sums.front_right + front, sums.front_right)};
}

template <bool kAreRovers>
void sense_sources(const Observers& observers, std::span<const Spot> sources, const Metric metric,
                   SensorRows& readings) {
  for (std::size_t lane = 0; lane < observers.count; lane += Lanes(kTag)) {
    const Vectors place = load(observers.places, lane);
    const Vectors heading = load(observers.headings, lane);
    const auto ids = LoadU(kIdTag, &observers.ids[lane]);
    Quadrants sums{all(0), all(0), all(0), all(0)};
    // Each sighting is added one turn late, which hides the wait for its divisions.
    Sighting last{all(0), all(0), all(0), all(0)};
    for (const Spot& source : sources) {
      Sighting next = sight(place, heading, source, metric);
      if constexpr (kAreRovers) {
        const auto itself = RebindMask(kTag, ids == Set(kIdTag, source.id));
        next.strength = IfThenZeroElse(itself, next.strength);
      }
      add_signal(last, sums);
      last = next;
    }
    add_signal(last, sums);
    StoreInterleaved4(sums.front_left, sums.back_left, sums.back_right, sums.front_right, kTag,
                      &readings[lane * kQuadrants]);
  }
}

void sense_block(const Observers& observers, std::span<const Spot> sources, bool are_rovers,
                 const Metric& metric, SensorRows& readings) {
  (are_rovers ? sense_sources<true> : sense_sources<false>)(observers, sources, metric, readings);
}

/// The smallest distances so far, ascending. A size known when compiling keeps them in registers.
template <std::size_t kFixedSize>
class Smallest {
 public:
  HWY_INLINE explicit Smallest(std::size_t size) : size_(size) {
    for (std::size_t rank = 0; rank < this->size(); ++rank) {
      ranks_[rank] = all(kFar);
    }
  }

  HWY_INLINE std::size_t size() const { return kFixedSize > 0 ? kFixedSize : size_; }
  HWY_INLINE Floats& operator[](std::size_t rank) { return ranks_[rank]; }

  HWY_INLINE void insert(Floats distance) {
    const std::size_t ranks = size();
#pragma GCC unroll 2
    for (std::size_t rank = 0; rank < ranks; ++rank) {
      const Floats larger = Max(ranks_[rank], distance);
      ranks_[rank] = Min(ranks_[rank], distance);
      distance = larger;
    }
  }

  /// The sum of the smallest, had `distance` been inserted `copies` times.
  HWY_INLINE Floats sum_with(Floats distance, std::size_t copies) const {
    Floats sum = copies == 0 ? ranks_[size() - 1] : Min(ranks_[size() - 1], distance);
    for (std::size_t rank = 0; rank + 1 < size(); ++rank) {
      sum = sum + (rank + copies < size() ? ranks_[rank] : Min(ranks_[rank], distance));
    }
    return sum;
  }

 private:
  std::size_t size_;
  Floats ranks_[kFixedSize > 0 ? kFixedSize : kMaxCoupling + 1];
};

template <std::size_t kFixedSize>
void rank_rovers(const Pairs& pois, std::size_t count, std::span<const Spot> rovers,
                 const Metric metric, std::span<Column> ranks) {
  for (std::size_t lane = 0; lane < count; lane += Lanes(kTag)) {
    const Vectors place = load(pois, lane);
    Smallest<kFixedSize> smallest(ranks.size());
    for (const Spot& rover : rovers) {
      if (rover.value > 0) {
        smallest.insert(distance(place, rover, metric));
      }
    }
    const std::size_t size = smallest.size();
#pragma GCC unroll 2
    for (std::size_t rank = 0; rank < size; ++rank) {
      StoreU(smallest[rank], kTag, &ranks[rank][lane]);
    }
  }
}

void rank_block(const Pairs& pois, std::size_t count, std::span<const Spot> rovers,
                const Metric& metric, std::span<Column> ranks) {
  (ranks.size() == 2 ? rank_rovers<2> : rank_rovers<0>)(pois, count, rovers, metric, ranks);
}

/// The distances to a POI of the nearest rovers that each lane's rover counts, apart from itself.
/// One step's difference is exactly 0 once enough rivals are as near as the rover, so the search
/// stops there: in a crowd that takes a few rivals, however many are heard.
template <bool kOneStep, std::size_t kFixedSize>
HWY_INLINE void find_rivals(const Appraisal& task, const BlockStep& step, std::size_t lane,
                            const Spot& poi, Floats own, Smallest<kFixedSize>& rivals) {
  if (step.team_ranks == nullptr) {
    constexpr std::size_t kRivalsPerCheck = 8;
    for (std::size_t next = 0; next < step.others.size();) {
      const Vectors other = load(step.others[next], lane);
      rivals.insert(distance(other, poi, task.metric));
      if (++next % kRivalsPerCheck == 0 && kOneStep && task.baseline_copies &&
          AllFalse(kTag, And(other.x < all(kFar), own < rivals[rivals.size() - 1]))) {
        break;
      }
    }
    return;
  }
  const float* team = step.team_ranks + poi.id * (rivals.size() + 1);
  for (std::size_t rank = 0; rank < rivals.size(); ++rank) {
    rivals[rank] = IfThenElse(own > all(team[rank]), all(team[rank]), all(team[rank + 1]));
  }
}

template <bool kOneStep, std::size_t kFixedSize>
HWY_INLINE Floats appraise_poi(const Appraisal& task, std::size_t lane, const Spot& poi) {
  // The smallest sums of the observers' distances, with the rover's copies and in the baseline.
  Floats sum = all(kFar);
  Floats baseline = all(kFar);
  for (const BlockStep& step : kOneStep ? task.steps.first(1) : task.steps) {
    const Floats own = distance(load(step.places, lane), poi, task.metric);
    Smallest<kFixedSize> rivals(task.coupling);
    find_rivals<kOneStep>(task, step, lane, poi, own, rivals);
    sum = Min(sum, rivals.sum_with(own, task.copies));
    if (task.baseline_copies) {
      baseline = Min(baseline, rivals.sum_with(own, *task.baseline_copies));
    }
  }
  const Floats value = all(poi.value * static_cast<float>(task.coupling));
  return task.baseline_copies ? value / sum - value / baseline : value / sum;
}

template <bool kOneStep, std::size_t kFixedSize>
Column appraise_pois(const Appraisal& task) {
  Column totals{};
  for (std::size_t lane = 0; lane < task.count; lane += Lanes(kTag)) {
    Floats total = all(0);
    for (const Spot& poi : task.pois) {
      total = total + appraise_poi<kOneStep, kFixedSize>(task, lane, poi);
    }
    StoreU(total, kTag, &totals[lane]);
  }
  return totals;
}

Column appraise_block(const Appraisal& task) {
  if (task.steps.size() == 1) {
    return task.coupling == 1 ? appraise_pois<true, 1>(task) : appraise_pois<true, 0>(task);
  }
  return task.coupling == 1 ? appraise_pois<false, 1>(task) : appraise_pois<false, 0>(task);
}

}  // namespace muster::rover::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace muster::rover {

HWY_EXPORT(drive_all);
HWY_EXPORT(sense_block);
HWY_EXPORT(rank_block);
HWY_EXPORT(appraise_block);

void drive(std::span<Rover> rovers, std::span<const float> actions, float speed, float size) {
  HWY_DYNAMIC_DISPATCH(drive_all)(rovers, actions.data(), speed, size);
}

void sense(const Observers& observers, std::span<const Spot> sources, bool are_rovers,
           const Metric& metric, SensorRows& readings) {
  HWY_DYNAMIC_DISPATCH(sense_block)(observers, sources, are_rovers, metric, readings);
}

void rank(const Pairs& pois, std::size_t count, std::span<const Spot> rovers, const Metric& metric,
          std::span<Column> ranks) {
  HWY_DYNAMIC_DISPATCH(rank_block)(pois, count, rovers, metric, ranks);
}

Column appraise(const Appraisal& appraisal) {
  return HWY_DYNAMIC_DISPATCH(appraise_block)(appraisal);
}

}  // namespace muster::rover
#endif
