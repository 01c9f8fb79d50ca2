#include "world/rover/kernels.h"

#include <algorithm>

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

HWY_INLINE Vectors load(const float* x, const float* y, std::size_t lane) {
  return {LoadU(kTag, x + lane), LoadU(kTag, y + lane)};
}

/// How a vector of lanes meets the other spots: all meet the same one, or each that of its trial.
template <Layout kLayout>
struct Meeting {
  static constexpr bool kShared = kLayout == Layout::kOneTrial;
  static constexpr std::size_t kStep = kShared ? 1 : kBlock;

  /// The first spot that is met by the vector which starts at this one.
  HWY_INLINE static std::size_t first(std::size_t spot) { return kShared ? 0 : spot % kBlock; }

  template <class Number>
  HWY_INLINE static auto at(const Number* column, std::size_t spot) {
    constexpr hn::Rebind<Number, decltype(kTag)> kOwnTag;
    return kShared ? Set(kOwnTag, column[spot]) : LoadU(kOwnTag, column + spot);
  }

  HWY_INLINE static Vectors place(const Spots& spots, std::size_t spot) {
    return {at(spots.x, spot), at(spots.y, spot)};
  }
};

HWY_INLINE Floats squared_distance(const Vectors& from, const Vectors& to) {
  const Floats dx = to.x - from.x;
  const Floats dy = to.y - from.y;
  return dx * dx + dy * dy;
}

/// It keeps the order of distances, so only the smallest need it.
HWY_INLINE Floats bounded(Floats squared, const Metric& metric) {
  return IfThenElse(squared > all(metric.max_squared), all(kFar),
                    Max(squared, all(metric.min_squared)));
}

/// Moves the rovers from `first` on, for as long as they fill a vector. Returns the first of the
/// rest.
template <class Tag>
HWY_INLINE std::size_t drive_vectors(Tag tag, std::size_t first, Spots& rovers,
                                     const float* actions, float speed, float size, Rover* copies) {
  for (; first + Lanes(tag) <= rovers.count; first += Lanes(tag)) {
    hn::Vec<Tag> forward, left;
    LoadInterleaved2(tag, actions + first * kActionSize, forward, left);
    forward = Clamp(forward, Set(tag, -speed), Set(tag, speed));
    left = Clamp(left, Set(tag, -speed), Set(tag, speed));
    auto heading_x = LoadU(tag, &rovers.heading_x[first]);
    auto heading_y = LoadU(tag, &rovers.heading_y[first]);
    const auto dx = forward * heading_x - left * heading_y;
    const auto dy = forward * heading_y + left * heading_x;
    const auto x = Clamp(LoadU(tag, &rovers.x[first]) + dx, Zero(tag), Set(tag, size));
    const auto y = Clamp(LoadU(tag, &rovers.y[first]) + dy, Zero(tag), Set(tag, size));
    StoreU(x, tag, &rovers.x[first]);
    StoreU(y, tag, &rovers.y[first]);
    const auto length = Sqrt(dx * dx + dy * dy);
    // A shorter move has no direction that single precision could tell.
    const auto turns = length > Set(tag, 1e-15F);
    heading_x = IfThenElse(turns, dx / length, heading_x);
    heading_y = IfThenElse(turns, dy / length, heading_y);
    StoreU(heading_x, tag, &rovers.heading_x[first]);
    StoreU(heading_y, tag, &rovers.heading_y[first]);
    StoreInterleaved4(x, y, heading_x, heading_y, tag, reinterpret_cast<float*>(copies + first));
  }
  return first;
}

void drive(Spots& rovers, const float* actions, float speed, float size, Rover* copies) {
  std::size_t next = 0;
  next = drive_vectors(hn::CappedTag<float, 8>(), next, rovers, actions, speed, size, copies);
  next = drive_vectors(hn::CappedTag<float, 4>(), next, rovers, actions, speed, size, copies);
  drive_vectors(hn::CappedTag<float, 1>(), next, rovers, actions, speed, size, copies);
}

struct Observers {
  Vectors place;
  Vectors heading;
  hn::Vec<decltype(kIdTag)> ids;
  std::size_t first_source;
};

/// What the lanes see of one source.
struct Sighting {
  Floats forward;
  Floats left;
  Floats strength;  ///< Its value over its distance.
  Floats tangent;   ///< Of the angle between it and the middle of its quadrant.
};

template <class Meet, bool kIsRover, bool kHasRange>
HWY_INLINE Sighting sight(const Observers& observers, const Spots& sources, std::size_t source,
                          const Metric& metric) {
  const auto& [place, heading, ids, first_source] = observers;
  const Vectors target = Meet::place(sources, source);
  const Floats dx = target.x - place.x;
  const Floats dy = target.y - place.y;
  const Floats forward = dx * heading.x + dy * heading.y;
  const Floats left = dy * heading.x - dx * heading.y;
  const Floats squared = squared_distance(place, target);
  Floats strength = Meet::at(sources.value, source) /
                    (kHasRange ? bounded(squared, metric) : Max(squared, all(metric.min_squared)));
  if constexpr (kIsRover) {
    strength = IfThenZeroElse(RebindMask(kTag, ids == Meet::at(sources.id, source)), strength);
  }
  // The tiny term makes a zero offset lie straight ahead.
  const Floats along = Abs(forward) + all(1e-30F);
  const Floats across = Abs(left);
  return {forward, left, strength, Abs(along - across) / (along + across)};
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
  const auto behind = sighting.forward < all(0);
  const auto right = sighting.left < all(0);
  const Floats front = IfThenZeroElse(behind, sighting.strength);
  const Floats back = IfThenElseZero(behind, sighting.strength);
  sums = {sums.front_left + IfThenZeroElse(right, front),
          sums.back_left + IfThenZeroElse(right, back),
          sums.back_right + IfThenElseZero(right, back),
          sums.front_right + IfThenElseZero(right, front)};
}

constexpr std::size_t kSourcesAtOnce = 16;

/// Appends what the observers see of the next sources, after `skipped` that they have seen.
template <class Meet, bool kAreRovers, bool kHasRange>
HWY_INLINE Sighting* sight_some(const Observers& observers, const Spots& sources,
                                std::size_t skipped, const Metric& metric, Sighting* next) {
  const std::size_t end = std::min(sources.count, (skipped + kSourcesAtOnce) * Meet::kStep);
  for (std::size_t source = observers.first_source + skipped * Meet::kStep; source < end;
       source += Meet::kStep) {
    *next++ = sight<Meet, kAreRovers, kHasRange>(observers, sources, source, metric);
  }
  return next;
}

/// One kind of sensor, for one vector of a block.
struct Sensor {
  Quadrants sums;
  const Sighting* end;  ///< Of its share of the sightings at hand.
};

/// `sensors` alternates between POIs and rovers.
HWY_INLINE void write_readings(const Sensor* sensors, std::span<const std::uint32_t> ids,
                               float* observations) {
  alignas(64) float readings[2][kBlock * kQuadrants];
  for (std::size_t lane = 0; lane < ids.size(); lane += Lanes(kTag)) {
    for (float* own : readings) {
      const auto& [front_left, back_left, back_right, front_right] = sensors++->sums;
      StoreInterleaved4(front_left, back_left, back_right, front_right, kTag,
                        own + lane * kQuadrants);
    }
  }
  for (std::size_t lane = 0; lane < ids.size(); ++lane) {
    float* row = observations + ids[lane] * kObservationSize;
    std::copy_n(&readings[0][lane * kQuadrants], kQuadrants, row);
    std::copy_n(&readings[1][lane * kQuadrants], kQuadrants, row + kQuadrants);
  }
}

/// It works in three stages, each on many sightings: the processor overlaps those of one stage
/// much better than the long chain that each sighting is.
template <class Meet, bool kHasRange>
void sense_block(const Spots& spots, Block block, const Spots& pois, const Spots& rovers,
                 const Metric metric, float* observations) {
  constexpr std::size_t kMostSensors = 2 * kBlock / MaxLanes(kTag);
  Sighting sightings[kMostSensors * kSourcesAtOnce];
  Sensor sensors[kMostSensors];
  const std::size_t sources = std::max(pois.count, rovers.count) / Meet::kStep;
  for (std::size_t skipped = 0; skipped == 0 || skipped < sources; skipped += kSourcesAtOnce) {
    Sighting* end = sightings;
    Sensor* sensor = sensors;
    for (std::size_t first = block.first; first < block.first + block.count; first += Lanes(kTag)) {
      const Observers observers{load(spots.x, spots.y, first),
                                load(spots.heading_x, spots.heading_y, first),
                                LoadU(kIdTag, &spots.id[first]), Meet::first(first)};
      sensor++->end = end =
          sight_some<Meet, false, kHasRange>(observers, pois, skipped, metric, end);
      sensor++->end = end =
          sight_some<Meet, true, kHasRange>(observers, rovers, skipped, metric, end);
    }
    for (Sighting& sighting : std::span(sightings, end)) {
      sighting.strength = sighting.strength * centrality(sighting.tangent);
    }
    const Sighting* next = sightings;
    for (Sensor& own : std::span(sensors, sensor)) {
      Quadrants sums = skipped == 0 ? Quadrants{all(0), all(0), all(0), all(0)} : own.sums;
      for (; next != own.end; ++next) {
        add_signal(*next, sums);
      }
      own.sums = sums;
    }
  }
  write_readings(sensors, {&spots.id[block.first], block.count}, observations);
}

template <class Meet>
void sense(const Spots& observers, Block block, const Spots& pois, const Spots& rovers,
           Metric metric, float* observations) {
  (metric.max_squared < kFar
       ? sense_block<Meet, true>
       : sense_block<Meet, false>)(observers, block, pois, rovers, metric, observations);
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

  HWY_INLINE void bound(const Metric& metric) {
    const std::size_t ranks = size();
#pragma GCC unroll 2
    for (std::size_t rank = 0; rank < ranks; ++rank) {
      ranks_[rank] = bounded(ranks_[rank], metric);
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

template <class Meet, std::size_t kFixedSize>
void rank_block(const Spots& pois, Block block, const Spots& rovers, const Metric metric,
                Ranks& ranks) {
  for (std::size_t first = block.first; first < block.first + block.count; first += Lanes(kTag)) {
    const Vectors place = load(pois.x, pois.y, first);
    Smallest<kFixedSize> smallest(ranks.coupling() + 1);
    for (std::size_t rover = Meet::first(first); rover < rovers.count; rover += Meet::kStep) {
      if (rovers.value[rover] > 0) {
        smallest.insert(squared_distance(place, Meet::place(rovers, rover)));
      }
    }
    smallest.bound(metric);
    const std::size_t coupling = smallest.size() - 1;
    Floats sum = all(0);
    for (std::size_t rank = 0; rank < coupling; ++rank) {
      sum = sum + smallest[rank];
      StoreU(smallest[rank], kTag, ranks.distances(rank) + first);
    }
    StoreU(smallest[coupling], kTag, ranks.distances(coupling) + first);
    StoreU(LoadU(kTag, &pois.value[first]) / sum, kTag, ranks.worth() + first);
  }
}

template <class Meet>
void rank(const Spots& pois, Block block, const Spots& rovers, Metric metric, Ranks& ranks) {
  (ranks.coupling() == 1 ? rank_block<Meet, 2> : rank_block<Meet, 0>)(pois, block, rovers, metric,
                                                                      ranks);
}

/// The distances to a POI of the nearest rovers that each lane's rover hears. One step's difference
/// is exactly 0 once enough rivals are as near as the rover, so the search stops there: in a crowd
/// that takes a few rivals, however many are heard.
template <bool kOneStep, std::size_t kFixedSize>
HWY_INLINE void find_heard_rivals(const Appraisal& task, std::span<const Pairs> others,
                                  std::size_t lane, const Vectors& poi, Floats own,
                                  Smallest<kFixedSize>& rivals) {
  constexpr std::size_t kRivalsPerCheck = 16;
  while (!others.empty()) {
    const std::span<const Pairs> some = others.first(std::min(kRivalsPerCheck, others.size()));
#pragma GCC unroll 4
    for (const Pairs& other : some) {
      rivals.insert(squared_distance(load(other.x.data(), other.y.data(), lane), poi));
    }
    others = others.subspan(some.size());
    if (kOneStep && task.baseline_copies && others.size() > kRivalsPerCheck &&
        AllFalse(kTag, And(LoadU(kTag, &others.front().y[lane]) < all(kFar),
                           own < bounded(rivals[rivals.size() - 1], task.metric)))) {
      break;
    }
  }
  rivals.bound(task.metric);
}

/// The same among the whole team, apart from the lane's rover itself.
template <class Meet, std::size_t kFixedSize>
HWY_INLINE void find_team_rivals(const Ranks& team, std::size_t poi, Floats own,
                                 Smallest<kFixedSize>& rivals) {
  for (std::size_t rank = 0; rank < rivals.size(); ++rank) {
    const Floats distance = Meet::at(team.distances(rank), poi);
    rivals[rank] = IfThenElse(own > distance, distance, Meet::at(team.distances(rank + 1), poi));
  }
}

template <class Meet, bool kOneStep, std::size_t kFixedSize>
HWY_INLINE Floats appraise_poi(const Appraisal& task, std::size_t lane, std::size_t poi) {
  const Vectors place = Meet::place(*task.pois, poi);
  // The smallest sums of the observers' distances, with the rover's copies and in the baseline.
  Floats sum = all(kFar);
  Floats baseline = all(kFar);
  for (const BlockStep& step : kOneStep ? task.steps.first(1) : task.steps) {
    const Floats own = bounded(squared_distance(load(step.x, step.y, lane), place), task.metric);
    Smallest<kFixedSize> rivals(task.coupling);
    if (step.team_ranks != nullptr) {
      find_team_rivals<Meet>(*step.team_ranks, task.pois->id[poi], own, rivals);
    } else {
      find_heard_rivals<kOneStep>(task, step.others, lane, place, own, rivals);
    }
    const Floats with_copies = rivals.sum_with(own, task.copies);
    const Floats without = rivals.sum_with(own, task.baseline_copies.value_or(0));
    sum = kOneStep ? with_copies : Min(sum, with_copies);
    baseline = kOneStep ? without : Min(baseline, without);
  }
  const Floats value = Meet::at(task.pois->value, poi) * all(static_cast<float>(task.coupling));
  return task.baseline_copies ? value / sum - value / baseline : value / sum;
}

template <class Meet, bool kOneStep, std::size_t kFixedSize>
void appraise_pois(const Appraisal& task, Column& totals) {
  for (std::size_t lane = 0; lane < task.count; lane += Lanes(kTag)) {
    Floats total = all(0);
    for (std::size_t poi = Meet::first(lane); poi < task.pois->count; poi += Meet::kStep) {
      total = total + appraise_poi<Meet, kOneStep, kFixedSize>(task, lane, poi);
    }
    StoreU(total, kTag, &totals[lane]);
  }
}

template <class Meet>
void appraise(const Appraisal& task, Column& totals) {
  if (task.steps.size() == 1) {
    (task.coupling == 1 ? appraise_pois<Meet, true, 1> : appraise_pois<Meet, true, 0>)(task,
                                                                                       totals);
  } else {
    (task.coupling == 1 ? appraise_pois<Meet, false, 1> : appraise_pois<Meet, false, 0>)(task,
                                                                                         totals);
  }
}

template <Layout kLayout>
constexpr Kernels kKernels{drive, sense<Meeting<kLayout>>, rank<Meeting<kLayout>>,
                           appraise<Meeting<kLayout>>};

const Kernels* kernels(Layout layout) {
  return layout == Layout::kOneTrial ? &kKernels<Layout::kOneTrial>
                                     : &kKernels<Layout::kManyTrials>;
}

}  // namespace muster::rover::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace muster::rover {

HWY_EXPORT(kernels);

const Kernels& best_kernels(Layout layout) { return *HWY_DYNAMIC_DISPATCH(kernels)(layout); }

}  // namespace muster::rover
#endif
