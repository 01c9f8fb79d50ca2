#include "agent/fire/scout.h"

#include <algorithm>
#include <tuple>

#include "agent/fire/pricing.h"

namespace muster::fire {
namespace {

constexpr std::size_t kLargestNeighbourhood = 6;
/// A neighbour's place is guessed from a claim up to this many ticks older than the freshest.
constexpr std::uint32_t kOldestNeighbour = 2;

}  // namespace

Scout::Scout(const ScoutPlan& plan, const Identity& who)
    : plan_(plan),
      city_(plan.physics.city),
      inertia_(who.key),
      known_(plan, who.slot),
      walker_(plan.roads, plan.physics.speed, who.key),
      own_{static_cast<std::uint32_t>(who.slot)} {}

void Scout::see(const Percept& percept) {
  const Observation seen(percept.observation);
  here_ = seen.here();
  post_ = seen.post() ? city_.index(*seen.post()) : kNoAim;
  if (percept.tick != tick_ + 1) {  // It starts, or it has been under a coordinator's orders.
    own_.aim = post_;
    own_.arrival = std::max(percept.tick, 1U) - 1;
  }
  tick_ = own_.tick = percept.tick;
  own_.cell = city_.index(here_);
  known_.see(percept);
  known_.note(own_);
  walker_.navigator().tidy();
}

/// Where the fighter is now, if it has kept to its claim.
Cell Scout::whereabouts(const Claim& claim) {
  const Cell cell = city_.cell(claim.cell);
  return claim.tick + 1 < tick_ && known_.is_open(claim.aim)
             ? walker_.navigator().advance(cell, known_.goal(claim.aim), tick_ - claim.tick - 1)
             : cell;
}

std::vector<Aim> Scout::assign(std::span<const Claim> group, int lag) {
  const std::vector<Aim> aims = shortlist(known_, group, known_.is_open(own_.aim));
  std::vector<Cell> goals(aims.size());
  std::ranges::transform(aims, goals.begin(), [&](Aim aim) { return known_.goal(aim); });
  Rows<Option> options;
  options.items.reserve(group.size() * aims.size());
  std::vector<int> chosen(group.size(), kNoTask);
  for (const Claim& member : group) {
    const Cell from = whereabouts(member);
    for (int task = 0; task < std::ssize(aims); ++task) {
      int delay = walker_.navigator().steps(from, goals[task]);
      if (aims[task] == member.aim) {
        chosen[options.size()] = task;
      } else if (member.id != own_.id) {
        delay += lag;
      }
      options.items.push_back({task, delay});
    }
    options.close_row();
  }
  improve_crews(plan_.forecast, price(known_, aims, group), options, chosen);
  std::vector<Aim> assigned(group.size());
  std::ranges::transform(chosen, assigned.begin(),
                         [&](int task) { return task == kNoTask ? kNoAim : aims[task]; });
  return assigned;
}

/// Itself and the nearest of those that it has just heard of, by slot.
std::vector<Claim> Scout::neighbourhood() const {
  std::vector<Claim> group;
  group.reserve(known_.claims().size());
  std::ranges::copy_if(known_.claims(), std::back_inserter(group), [&](const Claim& claim) {
    return claim.tick + plan_.lag + kOldestNeighbour >= tick_;
  });
  keep_least(group, kLargestNeighbourhood, [&](const Claim& claim) {
    return std::tuple(claim.id != own_.id, manhattan(here_, city_.cell(claim.cell)), claim.id);
  });
  std::ranges::sort(group, {}, &Claim::id);
  return group;
}

Aim Scout::choose() {
  const std::vector<Claim> group = neighbourhood();
  return assign(group, 0)[std::ranges::find(group, own_.id, &Claim::id) - group.begin()];
}

Cell Scout::pursue(Aim aim) {
  inertia_.note(!known_.is_open(own_.aim), aim != own_.aim);
  Cell target;
  if (aim == kNoAim) {
    target = walker_.wander(here_, tick_);
  } else {
    const Cell goal = known_.goal(aim);
    if (aim != own_.aim || aim != post_) {
      own_.arrival = tick_ + walker_.navigator().steps(here_, goal);
    }
    target = known_.is_fire(aim) ? walker_.attack(aim, here_, tick_, known_.view())
                                 : walker_.navigator().advance(here_, goal);
  }
  own_.aim = aim;
  own_.cell = city_.index(city_.is_street(target) ? target : here_);
  known_.note(own_);
  return target;
}

}  // namespace muster::fire
