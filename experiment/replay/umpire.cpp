#include "experiment/replay/umpire.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace muster {

Umpire::Umpire(const Scenario& scenario, std::uint64_t trial)
    : scenario_(scenario),
      trial_key_(scenario.trial_key(trial)),
      reach_(scenario.radio.reach),
      clearance_(scenario.clearance),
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
  }
}

void Umpire::look(const Space& space, std::uint32_t tick) {
  space_ = &space;
  tick_ = tick;
  positions_.clear();
  axis_.clear();
  for (std::uint32_t agent = 0; agent < scenario_.agents; ++agent) {
    positions_.push_back(space.position(agent));
    axis_.emplace_back(mark_of(agent), agent);
  }
  std::ranges::sort(axis_);
}

double Umpire::mark_of(std::uint32_t agent) const {
  if (reach_ == Reach::kGroup) {
    return static_cast<double>(space_->group(agent));
  }
  return reach_ == Reach::kRange ? positions_[agent].x : 0;
}

void Umpire::rule(std::uint32_t sender, std::vector<Delivery>& rulings) const {
  rulings.clear();
  if (reach_ == Reach::kNobody) {
    return;
  }
  const double own = mark_of(sender);
  const double margin = reach_ == Reach::kRange ? range_ + 1e-9 * (range_ + std::abs(own)) : 0;
  for (auto next = std::ranges::lower_bound(axis_, Mark(own - margin, 0));
       next != axis_.end() && next->first <= own + margin; ++next) {
    if (next->second != sender && within_reach(sender, next->second)) {
      rulings.push_back({sender, next->second, fate(sender, next->second)});
    }
  }
  if (!std::ranges::is_sorted(rulings, {}, &Delivery::receiver)) {
    std::ranges::sort(rulings, {}, &Delivery::receiver);
  }
}

bool Umpire::flawless() const {
  return reach_ == Reach::kEveryone && !clearance_ && loss_ == 0 &&
         std::ranges::none_of(scenario_.faults.cuts,
                              [&](const FaultPlan::Cut& cut) { return cut.outage.covers(tick_); });
}

bool Umpire::within_reach(std::uint32_t sender, std::uint32_t receiver) const {
  if (reach_ == Reach::kGroup) {
    const std::int64_t group = space_->group(sender);
    return group != Space::kNoGroup && group == space_->group(receiver);
  }
  const double across = positions_[receiver].x - positions_[sender].x;
  const double along = positions_[receiver].y - positions_[sender].y;
  return reach_ == Reach::kEveryone || across * across + along * along <= range_ * range_;
}

bool Umpire::is_cut(std::uint32_t sender, std::uint32_t receiver) const {
  return std::ranges::any_of(scenario_.faults.cuts, [&](const FaultPlan::Cut& cut) {
    return cut.outage.covers(tick_) && cut.group_of[sender] != cut.group_of[receiver];
  });
}

bool Umpire::is_lost(std::uint32_t sender, std::uint32_t receiver) const {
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

Fate Umpire::fate(std::uint32_t sender, std::uint32_t receiver) const {
  if (clearance_ && !clearance_(*space_, sender, receiver)) {
    return Fate::kSight;
  }
  if (is_cut(sender, receiver)) {
    return Fate::kCut;
  }
  return is_lost(sender, receiver) ? Fate::kLoss : Fate::kDelivered;
}

}  // namespace muster
