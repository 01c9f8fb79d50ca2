#include "world/rover/kernels.h"

#include "model/rover/simd_targets.h"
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

/// 1 - angle / 90 degrees, for the angle between an offset and the middle of its quadrant.
HWY_INLINE Floats centrality(Floats forward, Floats left) {
  // The tiny term makes a zero offset lie straight ahead.
  const Floats along = Abs(forward) + all(1e-30F);
  const Floats across = Abs(left);
  const Floats tangent = Abs(along - across) / (along + across);
  // A minimax fit of atan / 90 degrees, good to 8e-6.
  const Floats square = tangent * tangent;
  Floats series = all(0.01327041F) * square + all(-0.05421186F);
  series = series * square + all(0.11469299F);
  series = series * square + all(-0.21027854F);
  series = series * square + all(0.63653465F);
  return all(1) - series * tangent;
}

template <bool kAreRovers>
void sense_sources(const Observers& observers, std::span<const Spot> sources, const Metric metric,
                   std::span<Column, kQuadrants> readings) {
  for (std::size_t lane = 0; lane < observers.count; lane += Lanes(kTag)) {
    const Vectors place = load(observers.places, lane);
    const Vectors heading = load(observers.headings, lane);
    const auto ids = LoadU(kIdTag, &observers.ids[lane]);
    Floats front_left = all(0);
    Floats back_left = all(0);
    Floats back_right = all(0);
    Floats front_right = all(0);
    for (const Spot& source : sources) {
      const Floats dx = all(source.x) - place.x;
      const Floats dy = all(source.y) - place.y;
      const Floats forward = dx * heading.x + dy * heading.y;
      const Floats left = dy * heading.x - dx * heading.y;
      Floats signal = centrality(forward, left);
      if constexpr (kAreRovers) {
        signal = IfThenZeroElse(RebindMask(kTag, ids == Set(kIdTag, source.id)), signal);
      } else {
        signal = signal * all(source.value);
      }
      signal = signal / distance(place, source, metric);
      const auto behind = forward < all(0);
      const auto right = left < all(0);
      const Floats front = IfThenZeroElse(behind, signal);
      const Floats back = IfThenElseZero(behind, signal);
      front_left = IfThenElse(right, front_left, front_left + front);
      back_left = IfThenElse(right, back_left, back_left + back);
      back_right = IfThenElse(right, back_right + back, back_right);
      front_right = IfThenElse(right, front_right + front, front_right);
    }
    StoreU(front_left, kTag, &readings[0][lane]);
    StoreU(back_left, kTag, &readings[1][lane]);
    StoreU(back_right, kTag, &readings[2][lane]);
    StoreU(front_right, kTag, &readings[3][lane]);
  }
}

void sense_block(const Observers& observers, std::span<const Spot> sources, bool are_rovers,
                 const Metric& metric, std::span<Column, kQuadrants> readings) {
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
      smallest.insert(distance(place, rover, metric));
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
template <std::size_t kFixedSize>
HWY_INLINE void find_rivals(const Appraisal& task, std::size_t lane, const Spot& poi, Floats own,
                            Smallest<kFixedSize>& rivals) {
  if (task.team_ranks == nullptr) {
    for (const Pairs& other : task.others) {
      rivals.insert(distance(load(other, lane), poi, task.metric));
    }
    return;
  }
  const float* team = task.team_ranks + poi.id * (rivals.size() + 1);
  for (std::size_t rank = 0; rank < rivals.size(); ++rank) {
    rivals[rank] = IfThenElse(own > all(team[rank]), all(team[rank]), all(team[rank + 1]));
  }
}

template <std::size_t kFixedSize>
Column appraise_pois(const Appraisal& task) {
  Column totals{};
  for (std::size_t lane = 0; lane < task.count; lane += Lanes(kTag)) {
    const Vectors place = load(task.places, lane);
    Floats total = all(0);
    for (const Spot& poi : task.pois) {
      const Floats own = distance(place, poi, task.metric);
      Smallest<kFixedSize> rivals(task.coupling);
      find_rivals(task, lane, poi, own, rivals);
      const Floats value = all(poi.value * static_cast<float>(rivals.size()));
      Floats worth = value / rivals.sum_with(own, task.copies);
      if (task.baseline_copies) {
        worth = worth - value / rivals.sum_with(own, *task.baseline_copies);
      }
      total = total + worth;
    }
    StoreU(total, kTag, &totals[lane]);
  }
  return totals;
}

Column appraise_block(const Appraisal& task) {
  return task.coupling == 1 ? appraise_pois<1>(task) : appraise_pois<0>(task);
}

}  // namespace muster::rover::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace muster::rover {

HWY_EXPORT(sense_block);
HWY_EXPORT(rank_block);
HWY_EXPORT(appraise_block);

void sense(const Observers& observers, std::span<const Spot> sources, bool are_rovers,
           const Metric& metric, std::span<Column, kQuadrants> readings) {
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
