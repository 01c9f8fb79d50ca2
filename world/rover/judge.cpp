#include "world/rover/judge.h"

namespace muster::rover {
namespace {

constexpr Pairs kNowhere = [] {
  Pairs pairs;
  pairs.x.fill(kFar);
  return pairs;
}();

Pairs places_of(std::span<const Spot> block) {
  Pairs places;
  for (std::size_t lane = 0; lane < block.size(); ++lane) {
    places.set(lane, block[lane].x, block[lane].y);
  }
  return places;
}

/// What the POIs gain when the rover counts `copies` times and not `fewer` times.
Column difference(Appraisal& appraisal, std::size_t copies, std::size_t fewer) {
  appraisal.copies = copies;
  appraisal.baseline_copies = fewer;
  return appraise(appraisal);
}

/// D++: the gain per copy of the fewest extra copies for which that is more than D, or else D.
Column difference_plus(Appraisal& appraisal) {
  const Column plain = difference(appraisal, 1, 0);
  Column rewards = plain;
  // With `coupling - 1` copies the rover needs nobody else, so more would only dilute the gain.
  for (std::size_t extra = appraisal.coupling - 1; extra > 0; --extra) {
    const Column gains = difference(appraisal, 1 + extra, 1);
    for (std::size_t lane = 0; lane < appraisal.count; ++lane) {
      const float gain = gains[lane] / static_cast<float>(extra);
      rewards[lane] = gain > plain[lane] ? gain : rewards[lane];
    }
  }
  return rewards;
}

}  // namespace

Judge::Judge(const Config& config, Field& field)
    : config_(config),
      field_(field),
      metric_{config.sensor_scale(), config.observation_radius * config.observation_radius},
      ranks_(config.pois * (config.coupling + 1)) {}

double Judge::global() {
  const std::size_t coupling = config_.coupling;
  alignas(64) std::array<Column, kMaxCoupling + 1> ranks;
  double total = 0;
  for (const std::span<const Spot> block : field_.poi_grid.blocks()) {
    rank(places_of(block), block.size(), field_.rover_grid.near(block, config_.observation_radius),
         metric_, std::span(ranks).first(coupling + 1));
    for (std::size_t lane = 0; lane < block.size(); ++lane) {
      float* own = &ranks_[block[lane].id * (coupling + 1)];
      float sum = 0;
      for (std::size_t rank = 0; rank < coupling; ++rank) {
        own[rank] = ranks[rank][lane];
        sum += own[rank];
      }
      own[coupling] = ranks[coupling][lane];
      total += block[lane].value / sum;
    }
  }
  global_ = total * static_cast<double>(coupling);
  return global_;
}

void Judge::reward(Hearing& hearing, RandomKey key, std::uint32_t tick,
                   std::vector<float>& rewards) {
  if (config_.reward == Reward::kRandom) {
    draw_uniforms(key, purpose("rewards"), tick, config_.rovers, rewards);
    return;
  }
  if (config_.reward == Reward::kGlobal && hearing.perfect()) {
    rewards.assign(config_.rovers, static_cast<float>(global_));
    return;
  }
  const bool limited = config_.reward != Reward::kPrivate && !hearing.perfect();
  const Rows<std::uint32_t>* audible = limited ? &hearing.audible() : nullptr;
  rewards.resize(config_.rovers);
  for (const std::span<const Spot> block : field_.rover_grid.blocks()) {
    const Column own = reward_block(block, audible);
    for (std::size_t lane = 0; lane < block.size(); ++lane) {
      rewards[block[lane].id] = own[lane];
    }
  }
}

void Judge::gather_heard(std::span<const Spot> block, const Rows<std::uint32_t>& audible) {
  heard_.clear();
  for (std::size_t lane = 0; lane < block.size(); ++lane) {
    const std::span<const std::uint32_t> others = audible[block[lane].id];
    heard_.resize(std::max(heard_.size(), others.size()), kNowhere);
    for (std::size_t next = 0; next < others.size(); ++next) {
      const Rover& other = field_.state.rovers[others[next]];
      heard_[next].set(lane, other.x, other.y);
    }
  }
}

std::span<const Spot> Judge::pois_that_matter(std::span<const Spot> block,
                                              const Rows<std::uint32_t>* audible) {
  const float radius = config_.observation_radius;
  if (config_.reward != Reward::kGlobal || radius == kFar) {
    return field_.poi_grid.near(block, radius);
  }
  counted_.assign(block.begin(), block.end());
  for (const Spot& rover : block) {
    for (const std::uint32_t other : (*audible)[rover.id]) {
      counted_.push_back({field_.state.rovers[other].x, field_.state.rovers[other].y});
    }
  }
  return field_.poi_grid.near(counted_, radius);
}

Column Judge::reward_block(std::span<const Spot> block, const Rows<std::uint32_t>* audible) {
  Appraisal appraisal{.places = places_of(block),
                      .count = block.size(),
                      .pois = pois_that_matter(block, audible),
                      .metric = metric_};
  if (config_.reward == Reward::kPrivate) {
    return appraise(appraisal);
  }
  appraisal.coupling = config_.coupling;
  if (audible == nullptr) {
    appraisal.team_ranks = ranks_.data();
  } else {
    gather_heard(block, *audible);
    appraisal.others = heard_;
  }
  switch (config_.reward) {
    case Reward::kDifference:
      return difference(appraisal, 1, 0);
    case Reward::kDifferencePlus:
      return difference_plus(appraisal);
    default:
      return appraise(appraisal);
  }
}

}  // namespace muster::rover
