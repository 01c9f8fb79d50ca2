#include "world/rover/judge.h"

#include <utility>

namespace muster::rover {
namespace {

constexpr Pairs kNowhere = [] {
  Pairs pairs;
  pairs.x.fill(kFar);
  pairs.y.fill(kFar);
  return pairs;
}();

/// What the POIs gain when the rover counts `copies` times and not `fewer` times.
void difference(const Kernels& kernels, Appraisal& appraisal, std::size_t copies, std::size_t fewer,
                Column& gains) {
  appraisal.copies = copies;
  appraisal.baseline_copies = fewer;
  kernels.appraise(appraisal, gains);
}

/// D++: the gain per copy of the fewest extra copies for which that is more than D, or else D.
void difference_plus(const Kernels& kernels, Appraisal& appraisal, Column& rewards) {
  Column plain{};
  difference(kernels, appraisal, 1, 0, plain);
  rewards = plain;
  // With `coupling - 1` copies the rover needs nobody else, so more would only dilute the gain.
  for (std::size_t extra = appraisal.coupling - 1; extra > 0; --extra) {
    Column gains{};
    difference(kernels, appraisal, 1 + extra, 1, gains);
    for (std::size_t lane = 0; lane < appraisal.count; ++lane) {
      const float gain = gains[lane] / static_cast<float>(extra);
      rewards[lane] = gain > plain[lane] ? gain : rewards[lane];
    }
  }
}

}  // namespace

Judge::Judge(const Config& config, Field& field)
    : config_(config),
      field_(field),
      metric_{config.sensor_scale(), config.observation_radius * config.observation_radius} {}

bool Judge::judge_step(std::uint32_t now, Hearing& hearing, RandomKey key,
                       std::vector<float>& rewards) {
  const bool round_ends = now % config_.round_steps() == 0;
  if (round_ends || config_.scoring == Scoring::kBest) {
    add_step(hearing, round_ends);
  }
  if (round_ends) {
    reward(key, now - 1, rewards);
  } else {
    std::ranges::fill(rewards, 0.0F);
  }
  return round_ends;
}

void Judge::add_step(Hearing& hearing, bool last) {
  if (std::exchange(complete_, last)) {
    count_ = 0;
  }
  if (count_ == steps_.size()) {
    steps_.push_back({.ranks = Ranks(field_.state.pois.size(), config_.coupling)});
    block_steps_.emplace_back();
  }
  Step& step = steps_[count_++];
  const Spots& pois = field_.poi_grid.spots();
  for (const Block block : field_.poi_grid.blocks()) {
    field_.kernels.rank(pois, block,
                        field_.rover_grid.near(pois, block, config_.observation_radius), metric_,
                        step.ranks);
  }
  if (config_.radio_limits_rewards() && !hearing.perfect()) {
    step.audible = hearing.audible();
  } else {
    step.audible.clear();
  }
  step.rovers.clear();
  if (!last || !step.audible.empty()) {
    keep_rovers(step);
  }
}

void Judge::keep_rovers(Step& step) const {
  step.rovers = field_.state.rovers;
  for (std::size_t id = 0; id < config_.rovers; ++id) {
    if (field_.down[id] != 0) {
      step.rovers[id].x = kFar;
    }
  }
}

double Judge::global(std::size_t trial) const {
  double total = 0;
  const float* first = steps_.front().ranks.worth();
  for (std::size_t poi = trial; poi < field_.state.pois.size(); poi += field_.trials) {
    float best = first[poi];
    for (const Step& later : steps().subspan(1)) {
      best = std::max(best, later.ranks.worth()[poi]);
    }
    total += best;
  }
  return total * static_cast<double>(config_.coupling);
}

void Judge::reward(RandomKey key, std::uint32_t tick, std::vector<float>& rewards) {
  const std::size_t rovers = field_.state.rovers.size();
  const auto counts_everyone = [](const Step& step) { return step.audible.empty(); };
  if (config_.reward == Reward::kRandom) {
    draw_uniforms(key, purpose("rewards"), tick, rovers, rewards);
  } else if (config_.reward == Reward::kGlobal && std::ranges::all_of(steps(), counts_everyone)) {
    rewards.resize(rovers);
    for (std::size_t id = 0; id < rovers; ++id) {
      rewards[id] =
          id < field_.trials ? static_cast<float>(global(id)) : rewards[id - field_.trials];
    }
  } else {
    rewards.resize(rovers);
    for (const Block block : field_.rover_grid.blocks()) {
      Column own;
      reward_block(block, own);
      const std::uint32_t* ids = &field_.rover_grid.spots().id[block.first];
      for (std::size_t lane = 0; lane < block.count; ++lane) {
        rewards[ids[lane]] = own[lane];
      }
    }
  }
  for (std::size_t id = 0; field_.anyone_down && id < rovers; ++id) {
    rewards[id] = field_.down[id] != 0 ? 0 : rewards[id];
  }
}

BlockStep Judge::gather(Block block, const Step& step, Gathered& room) const {
  const Spots& now = field_.rover_grid.spots();
  const std::span ids(&now.id[block.first], block.count);
  BlockStep gathered{&now.x[block.first], &now.y[block.first]};
  if (&step != &steps().back()) {
    for (std::size_t lane = 0; lane < ids.size(); ++lane) {
      room.places.set(lane, step.rovers[ids[lane]].x, step.rovers[ids[lane]].y);
    }
    gathered = {room.places.x.data(), room.places.y.data()};
  }
  if (!step.audible.empty()) {
    gather_heard(ids, step, room.others);
    gathered.others = room.others;
  } else if (config_.reward != Reward::kPrivate) {
    gathered.team_ranks = &step.ranks;
  }
  return gathered;
}

void Judge::gather_heard(std::span<const std::uint32_t> ids, const Step& step,
                         std::vector<Pairs>& others) {
  std::size_t most = 0;
  for (const std::uint32_t id : ids) {
    most = std::max(most, step.audible[id].size());
  }
  others.assign(most, kNowhere);
  for (std::size_t lane = 0; lane < ids.size(); ++lane) {
    Pairs* next = others.data();
#pragma GCC unroll 4
    for (const std::uint32_t id : step.audible[ids[lane]]) {
      next++->set(lane, step.rovers[id].x, step.rovers[id].y);
    }
  }
}

/// Those that a rover of the block observed, and under G those that anyone it counts observed.
const Spots& Judge::pois_that_matter(Block block) {
  Grid& pois = field_.poi_grid;
  const Spots& rovers = field_.rover_grid.spots();
  if (!pois.has_cells()) {
    return pois.spots();
  }
  Box box;
  for (const Step& step : steps()) {
    if (config_.reward == Reward::kGlobal && step.audible.empty()) {
      return pois.spots();
    }
    const auto count = [&](std::uint32_t id) {
      const Rover& rover = step.rovers.empty() ? field_.state.rovers[id] : step.rovers[id];
      if (rover.x < kFar) {
        box.include(rover.x, rover.y);
      }
    };
    for (const std::uint32_t id : std::span(&rovers.id[block.first], block.count)) {
      count(id);
      if (config_.reward == Reward::kGlobal) {
        std::ranges::for_each(step.audible[id], count);
      }
    }
  }
  return pois.near(box, config_.observation_radius);
}

void Judge::reward_block(Block block, Column& rewards) {
  // Trials share it, so that it stays in the cache.
  thread_local std::vector<Gathered> rooms;
  rooms.resize(std::max(rooms.size(), count_));
  for (std::size_t step = 0; step < count_; ++step) {
    block_steps_[step] = gather(block, steps_[step], rooms[step]);
  }
  Appraisal appraisal{.steps = std::span(block_steps_).first(count_),
                      .count = block.count,
                      .pois = &pois_that_matter(block),
                      .metric = metric_,
                      .coupling = config_.reward == Reward::kPrivate ? 1 : config_.coupling};
  switch (config_.reward) {
    case Reward::kDifference:
      return difference(field_.kernels, appraisal, 1, 0, rewards);
    case Reward::kDifferencePlus:
      return difference_plus(field_.kernels, appraisal, rewards);
    default:
      return field_.kernels.appraise(appraisal, rewards);
  }
}

}  // namespace muster::rover
