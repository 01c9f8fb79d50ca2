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
      metric_{config.sensor_scale(), config.observation_radius * config.observation_radius} {}

void Judge::add_step(Hearing& hearing) {
  if (count_ == 0) {
    best_sums_.assign(config_.pois, kFar);
  }
  steps_.resize(std::max(steps_.size(), ++count_));
  Step& step = steps_[count_ - 1];
  step.rovers = field_.state.rovers;
  for (std::size_t id = 0; id < config_.rovers; ++id) {
    if (field_.down[id] != 0) {
      step.rovers[id].x = kFar;
    }
  }
  rank_rovers(step.ranks);
  if (config_.radio_limits_rewards() && !hearing.perfect()) {
    step.audible = hearing.audible();
  } else {
    step.audible.clear();
  }
}

void Judge::rank_rovers(std::vector<float>& ranks) {
  const std::size_t coupling = config_.coupling;
  ranks.resize(config_.pois * (coupling + 1));
  alignas(64) std::array<Column, kMaxCoupling + 1> columns;
  for (const std::span<const Spot> block : field_.poi_grid.blocks()) {
    rank(places_of(block), block.size(), field_.rover_grid.near(block, config_.observation_radius),
         metric_, std::span(columns).first(coupling + 1));
    for (std::size_t lane = 0; lane < block.size(); ++lane) {
      const std::size_t poi = block[lane].id;
      float* own = &ranks[poi * (coupling + 1)];
      float sum = 0;
      for (std::size_t rank = 0; rank < coupling; ++rank) {
        own[rank] = columns[rank][lane];
        sum += own[rank];
      }
      own[coupling] = columns[coupling][lane];
      best_sums_[poi] = std::min(best_sums_[poi], sum);
    }
  }
}

double Judge::global() const {
  double total = 0;
  for (const std::span<const Spot> block : field_.poi_grid.blocks()) {
    for (const Spot& poi : block) {
      total += poi.value / best_sums_[poi.id];
    }
  }
  return total * static_cast<double>(config_.coupling);
}

void Judge::reward(RandomKey key, std::uint32_t tick, std::vector<float>& rewards) {
  reward_all(key, tick, rewards);
  for (std::size_t id = 0; id < config_.rovers; ++id) {
    rewards[id] = field_.down[id] != 0 ? 0 : rewards[id];
  }
}

void Judge::reward_all(RandomKey key, std::uint32_t tick, std::vector<float>& rewards) {
  if (config_.reward == Reward::kRandom) {
    draw_uniforms(key, purpose("rewards"), tick, config_.rovers, rewards);
    return;
  }
  const auto counts_everyone = [](const Step& step) { return step.audible.empty(); };
  if (config_.reward == Reward::kGlobal && std::ranges::all_of(steps(), counts_everyone)) {
    rewards.assign(config_.rovers, static_cast<float>(global()));
    return;
  }
  rewards.resize(config_.rovers);
  for (const std::span<const Spot> block : field_.rover_grid.blocks()) {
    const Column own = reward_block(block);
    for (std::size_t lane = 0; lane < block.size(); ++lane) {
      rewards[block[lane].id] = own[lane];
    }
  }
}

void Judge::gather(std::span<const Spot> block, const Step& step, BlockStep& gathered) const {
  const bool counts_everyone = config_.reward != Reward::kPrivate && step.audible.empty();
  gathered.team_ranks = counts_everyone ? step.ranks.data() : nullptr;
  gathered.others.clear();
  for (std::size_t lane = 0; lane < block.size(); ++lane) {
    const Rover& own = step.rovers[block[lane].id];
    gathered.places.set(lane, own.x, own.y);
    if (step.audible.empty()) {
      continue;
    }
    const std::span<const std::uint32_t> heard = step.audible[block[lane].id];
    gathered.others.resize(std::max(gathered.others.size(), heard.size()), kNowhere);
    std::size_t next = 0;
    for (const std::uint32_t id : heard) {
      if (const Rover& other = step.rovers[id]; other.x < kFar) {
        gathered.others[next++].set(lane, other.x, other.y);
      }
    }
  }
}

/// Those that a rover of the block observed, and under G those that anyone it counts observed.
std::span<const Spot> Judge::pois_that_matter(std::span<const Spot> block) {
  const float radius = config_.observation_radius;
  if (radius == kFar) {
    return field_.poi_grid.near(block, radius);
  }
  counted_.clear();
  for (const Step& step : steps()) {
    const auto count = [&](std::uint32_t id) {
      if (step.rovers[id].x < kFar) {
        counted_.push_back({step.rovers[id].x, step.rovers[id].y});
      }
    };
    if (config_.reward == Reward::kGlobal && step.audible.empty()) {
      return field_.poi_grid.near(block, kFar);
    }
    for (const Spot& rover : block) {
      count(rover.id);
      if (config_.reward == Reward::kGlobal) {
        std::ranges::for_each(step.audible[rover.id], count);
      }
    }
  }
  return counted_.empty() ? std::span<const Spot>() : field_.poi_grid.near(counted_, radius);
}

Column Judge::reward_block(std::span<const Spot> block) {
  block_steps_.resize(count_);
  for (std::size_t step = 0; step < count_; ++step) {
    gather(block, steps_[step], block_steps_[step]);
  }
  Appraisal appraisal{.steps = block_steps_,
                      .count = block.size(),
                      .pois = pois_that_matter(block),
                      .metric = metric_,
                      .coupling = config_.reward == Reward::kPrivate ? 1 : config_.coupling};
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
