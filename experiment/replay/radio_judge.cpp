#include "experiment/replay/radio_judge.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

#include "model/portable_math.h"

namespace muster {
namespace {

Fading path_loss(const Settings& settings) {
  return
      [range = settings.number("radio.range"), n = settings.number("radio.fading.exponent"),
       sigma = settings.number("radio.fading.sigma"), wall = settings.number("radio.fading.wall")](
          const Space& space, std::size_t sender, std::size_t receiver, Random& random) {
        const Point a = space.position(sender);
        const Point b = space.position(receiver);
        if (a == b) {
          return true;
        }
        const double distance = std::sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y));
        const auto k = static_cast<double>(space.walls(a, b));
        return range > 0 &&
               sigma * random.normal() <=
                   10 * n * portable::log(range / distance) / std::numbers::ln10 - wall * k;
      };
}

}  // namespace

RadioJudge::RadioJudge(const Scenario& scenario, std::uint64_t trial)
    : scenario_(scenario),
      trial_key_(scenario.trial_key(trial)),
      reach_(scenario.radio.reach),
      clearance_(scenario.clearance),
      fading_(scenario.radio.build_fading ? scenario.radio.build_fading(scenario.settings)
                                          : nullptr),
      range_(scenario.settings.number("radio.range")),
      loss_(scenario.settings.number("radio.loss")),
      burst_(scenario.settings.number("radio.burst")) {
  // Models from a domain or an outside program are taken as they declare themselves.
  const std::string& model = scenario.radio.name;
  if (model == "all" || model == "none") {
    reach_ = model == "all" ? Reach::kEveryone : Reach::kNobody;
    clearance_ = nullptr;
  } else if (model == "radius") {
    reach_ = Reach::kRange;
    clearance_ = nullptr;
  } else if (model == "line-of-sight") {
    reach_ = Reach::kRange;
    clearance_ = &Space::in_sight;
  } else if (model == "fading") {
    reach_ = Reach::kEveryone;
    clearance_ = nullptr;
    fading_ = path_loss(scenario.settings);
  }
}

void RadioJudge::look(const Space& world, std::uint32_t tick) {
  world_ = &world;
  tick_ = tick;
  positions_.clear();
  axis_.clear();
  for (std::uint32_t slot = 0; slot < scenario_.radio_slots(); ++slot) {
    positions_.push_back(slot < scenario_.agents ? world.position(slot)
                                                 : scenario_.coordinator_position);
    axis_.emplace_back(mark_of(slot), slot);
  }
  std::ranges::sort(axis_);
}

bool RadioJudge::in_sight(std::size_t from, std::size_t to) const {
  return std::max(from, to) < scenario_.agents ? world_->in_sight(from, to)
                                               : walls(positions_[from], positions_[to]) == 0;
}

std::int64_t RadioJudge::group(std::size_t slot) const {
  return slot < scenario_.agents ? world_->group(slot) : kNoGroup;
}

double RadioJudge::mark_of(std::uint32_t slot) const {
  if (reach_ == Reach::kGroup) {
    return static_cast<double>(group(slot));
  }
  return reach_ == Reach::kRange ? positions_[slot].x : 0;
}

std::vector<std::uint32_t> RadioJudge::near(std::uint32_t sender) const {
  std::vector<std::uint32_t> slots;
  const double own = mark_of(sender);
  const double margin = reach_ == Reach::kRange ? range_ + 1e-9 * (range_ + std::abs(own)) : 0;
  for (auto next = std::ranges::lower_bound(axis_, Mark(own - margin, 0));
       next != axis_.end() && next->first <= own + margin; ++next) {
    slots.push_back(next->second);
  }
  if (!std::ranges::is_sorted(slots)) {
    std::ranges::sort(slots);
  }
  return slots;
}

FateRuns RadioJudge::verdicts(std::uint32_t sender, std::uint32_t to) const {
  FateRuns runs;
  if (reach_ == Reach::kNobody) {
    return runs;
  }
  for (const std::uint32_t receiver : to == kEveryone ? near(sender) : std::vector{to}) {
    if (receiver != sender && within_reach(sender, receiver)) {
      append(runs, receiver, fate(sender, receiver));
    }
  }
  return runs;
}

bool RadioJudge::flawless() const {
  return reach_ == Reach::kEveryone && !clearance_ && !fading_ && loss_ == 0 &&
         std::ranges::none_of(scenario_.faults.cuts,
                              [&](const FaultPlan::Cut& cut) { return cut.outage.covers(tick_); });
}

bool RadioJudge::within_reach(std::uint32_t sender, std::uint32_t receiver) const {
  if (reach_ == Reach::kGroup) {
    return group(sender) != kNoGroup && group(sender) == group(receiver);
  }
  const double across = positions_[receiver].x - positions_[sender].x;
  const double along = positions_[receiver].y - positions_[sender].y;
  return reach_ == Reach::kEveryone || across * across + along * along <= range_ * range_;
}

bool RadioJudge::is_cut(std::uint32_t sender, std::uint32_t receiver) const {
  return std::ranges::any_of(scenario_.faults.cuts, [&](const FaultPlan::Cut& cut) {
    return cut.outage.covers(tick_) && cut.group_of[sender] != cut.group_of[receiver];
  });
}

bool RadioJudge::is_lost(std::uint32_t sender, std::uint32_t receiver) const {
  if (loss_ == 0 || loss_ == 1) {
    return loss_ == 1;
  }
  const std::uint64_t pair = (std::uint64_t{sender} << 32) + receiver;
  const double hold = burst_ * (1 - loss_);
  if (hold <= 1) {
    const RandomKey now = derive_key(trial_key_, purpose("loss"), tick_);
    return derive_key(now, purpose("radio link"), pair) >> 32 <
           static_cast<std::uint64_t>(loss_ * 0x1p32);
  }
  const RandomKey link = derive_key(trial_key_, purpose("radio link"), pair);
  const auto length = static_cast<std::int64_t>(std::bit_ceil(static_cast<unsigned>(2 * hold))) - 1;
  std::int64_t period = tick_ / length;
  Random draws(link, purpose("loss"), period);
  for (std::int64_t renewed = (period + 1) * length;;) {
    const double uniform = draws.uniform();
    for (double lasting = 1; uniform < lasting && renewed >= period * length;
         lasting *= 1 - 1 / hold) {
      --renewed;
    }
    const bool lost = draws.uniform() < loss_;
    if (period > 0 && renewed < period * length) {
      renewed = period * length;
      draws = Random(link, purpose("loss"), --period);
    } else if (renewed <= tick_) {
      return lost;
    }
  }
}

bool RadioJudge::has_faded(std::uint32_t sender, std::uint32_t receiver) const {
  if (!fading_) {
    return false;
  }
  const std::uint64_t pair = (std::uint64_t{sender} << 32) + receiver;
  Random draws(derive_key(trial_key_, purpose("radio link"), pair), purpose("fading"), tick_);
  return !fading_(*this, sender, receiver, draws);
}

Fate RadioJudge::fate(std::uint32_t sender, std::uint32_t receiver) const {
  if (clearance_ && !clearance_(*this, sender, receiver)) {
    return Fate::kSight;
  }
  if (is_cut(sender, receiver)) {
    return Fate::kCut;
  }
  return is_lost(sender, receiver) || has_faded(sender, receiver) ? Fate::kLoss : Fate::kDelivered;
}

}  // namespace muster
