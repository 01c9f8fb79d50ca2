#include "experiment/replay/umpire.h"

#include <algorithm>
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
  const RandomKey link =
      derive_key(trial_key_, purpose("radio link"), (std::uint64_t{sender} << 32) + receiver);
  const double renewal = burst_ == 0 ? 1 : 1 / (burst_ * (1 - loss_));
  const auto draws = [&](std::uint32_t tick) { return Random(link, purpose("loss"), tick); };
  std::uint32_t renewed = tick_;
  while (renewed > 0 && draws(renewed).uniform() >= renewal) {
    --renewed;
  }
  Random deciding = draws(renewed);
  deciding.uniform();
  return deciding.uniform() < loss_;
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
