#include "agent/fire/scout.h"

#include <algorithm>
#include <bit>
#include <cstdlib>

#include "agent/fire/gossip.h"
#include "model/limits.h"

namespace muster::fire {
namespace {

constexpr std::uint32_t kMark = purpose("scout 1");
constexpr std::size_t kUsualQuota = 32;
constexpr std::size_t kNearFires = 12;
constexpr std::size_t kNearSquares = 9;
constexpr int kNearRings = 4;
/// A forecast from older news would say no more.
constexpr std::uint32_t kOldestNews = 64;
constexpr std::uint32_t kLongestWalk = 1 << 16;

}  // namespace

ScoutPlan::ScoutPlan(const Settings& settings)
    : StreetPlan(settings),
      squares(physics),
      quota(std::min(kUsualQuota, quota_of(settings, WorldView::kOverhead + 12 + Scout::kSpareBytes,
                                           sizeof(Report) + sizeof(Claim) + 2 * sizeof(Patch)))) {
  const std::size_t levels = physics.law.levels();
  Belief belief(levels + 1, 1.0 / static_cast<double>(levels));
  belief[0] = 0;
  while (unfound.size() <= kOldestNews) {
    unfound.push_back(belief);
    forecast.advance(belief, 0);
  }
  const double d[8] = {1, 1, 1, 1, 0, 0, 0, 0};
  for (int i = 0; i < 8; ++i) {
    auto k = "params.p" + std::to_string(i);
    p[i] = settings.has(k) ? settings.number(k) : d[i];
  }
}

Scout::Scout(const ScoutPlan& plan, const Identity& who)
    : plan_(plan),
      city_(plan.physics.city),
      view_(plan.physics),
      coverage_(plan.physics, plan.squares),
      walker_(plan.roads, plan.physics.speed, who.key),
      own_{static_cast<std::uint32_t>(who.slot)} {}

Aim Scout::aim_of(std::uint32_t slot) const {
  const Claim* claim = claims_.find(slot);
  return claim == nullptr ? kNoAim : claim->aim;
}

std::size_t Scout::knowledge() const {
  return coverage_.sites_seen() + view_.reports().size() +
         std::ranges::count(view_.reports(), 0, &Report::intensity);
}

void Scout::see(const Percept& percept) {
  const Observation seen(percept.observation);
  tick_ = percept.tick;
  post_ = seen.post();
  view_.see(seen, tick_);
  if (std::exchange(here_, seen.here()) != seen.here()) {
    coverage_.look(here_);
  }
  claims_.erase_if(
      [&](const Claim& claim) { return claim.tick + 2 * plan_.horizon * plan_.p[3] < tick_; });
  walker_.navigator().tidy();
}

std::optional<ByteReader> Scout::hear(const Message& message) {
  std::optional<ByteReader> rest = view_.hear(message);
  if (!rest || rest->get<std::uint32_t>() != kMark) {
    return std::nullopt;
  }
  for_each_item<Claim>(*rest, [&](const Claim& claim) {
    if (claim.id < plan_.team && claim.id != own_.id && claim.tick <= message.sent_at &&
        claim.arrival <= claim.tick + kLongestWalk) {
      Claim& known = claims_[claim.id];
      known = claim.tick >= known.tick ? claim : known;
    }
  });
  coverage_.hear(*rest);
  return rest;
}

void Scout::tell(std::string& message) const {
  view_.tell(message, plan_.quota, here_, tick_);
  put(message, kMark);
  put_some(message, claims_.items(), plan_.quota, tick_, [&](const Claim& claim) {
    return claim.id == own_.id ? 0 : 1 + manhattan(here_, place(claim.aim));
  });
  coverage_.tell(message, 2 * plan_.quota, here_, tick_);
}

bool Scout::is_open(Aim aim) const {
  if (is_fire(aim)) {
    const Report* fire = view_.find(aim);
    return fire != nullptr && fire->intensity > 0;
  }
  return aim - city_.area() < plan_.squares.size() && patch(aim).cells != 0;
}

Cell Scout::goal(Aim aim) const {
  return is_fire(aim) ? *city_.stand(city_.cell(aim)) : plan_.squares.lookout(patch(aim));
}

Cell Scout::place(Aim aim) const {
  if (is_fire(aim)) {
    return city_.cell(aim);
  }
  return aim - city_.area() < plan_.squares.size() ? plan_.squares.centre(aim - city_.area())
                                                   : here_;
}

std::vector<Aim> Scout::shortlist() {
  std::vector<Aim> aims;
  for (const Report& fire : view_.reports()) {
    if (fire.intensity > 0) {
      aims.push_back(fire.id);
    }
  }
  if (aims.size() > kNearFires) {
    std::ranges::nth_element(aims, aims.begin() + kNearFires, {},
                             [&](Aim aim) { return std::pair(manhattan(here_, place(aim)), aim); });
    aims.resize(kNearFires);
  }
  const bool fights = post_ && is_open(city_.index(*post_));
  const bool busy = fights || is_open(own_.aim);
  for (const Patch unseen :
       coverage_.unseen_near(here_, kNearSquares, busy ? kNearRings : limits::kMapSide)) {
    aims.push_back(city_.area() + unseen.id);
  }
  if (is_open(own_.aim)) {
    aims.push_back(own_.aim);
  }
  std::ranges::sort(aims);
  aims.erase(std::ranges::unique(aims).begin(), aims.end());
  return aims;
}

/// Nobody is told the number of fires. The first guess is one for each fighter, and what has been
/// found so far soon outweighs it.
double Scout::fires_expected(Aim square) const {
  const double kGuessWeight = 4 * plan_.p[1];
  const double sites_per_guess =
      static_cast<double>(city_.sites().size()) / static_cast<double>(plan_.team);
  const double density =
      (static_cast<double>(view_.reports().size()) + kGuessWeight) /
      (static_cast<double>(coverage_.sites_seen()) + kGuessWeight * sites_per_guess);
  const double expected = plan_.p[0] * density * std::popcount(patch(square).cells);
  return expected / (1 + plan_.p[2] * expected);
}

/// `claims` are those on the aim, by arrival.
Task Scout::task(Aim aim, std::span<const Claim> claims,
                 const std::function<bool(const Claim&)>& free) const {
  Task task;
  std::uint32_t since = claims.empty() ? tick_ : std::min(claims.front().arrival, tick_);
  std::size_t crew = 0;
  if (is_fire(aim)) {
    const Report& fire = *view_.find(aim);
    task.belief = plan_.forecast.certain(fire.intensity);
    since = fire.tick;
    crew = fire.crew;
  } else {
    task.belief = plan_.unfound[std::min(since, kOldestNews)];
    const double expected = fires_expected(aim);
    std::ranges::for_each(task.belief, [&](double& chance) { chance *= expected; });
  }

  // Those who were due before the sighting are in its head count, or else never came.
  const auto uncounted = std::ranges::lower_bound(claims, since, {}, &Claim::arrival);
  auto next = uncounted;
  for (std::uint32_t tick = std::max(since, tick_ - std::min(tick_, kOldestNews)); tick < tick_;
       ++tick) {
    while (next != claims.end() && next->arrival <= tick) {
      ++next;
    }
    plan_.forecast.advance(task.belief, crew + (next - uncounted));
  }

  crew -= std::min<std::size_t>(crew, std::count_if(claims.begin(), uncounted, free));
  task.arrivals.assign(std::min(crew, 2 * plan_.forecast.full_crew()), 0);
  for (const Claim& claim : std::span(uncounted, claims.end())) {
    if (!free(claim)) {
      task.arrivals.push_back(static_cast<int>(std::max(claim.arrival, tick_) - tick_));
    }
  }
  return task;
}

std::vector<Task> Scout::tasks(std::span<const Aim> aims,
                               const std::function<bool(const Claim&)>& free) const {
  std::vector<Claim> claims;
  claims.reserve(claims_.items().size());
  std::ranges::copy_if(claims_.items(), std::back_inserter(claims), [&](const Claim& claim) {
    return std::ranges::binary_search(aims, claim.aim);
  });
  std::ranges::sort(claims, {}, [](const Claim& c) { return std::tuple(c.aim, c.arrival, c.id); });
  std::vector<Task> tasks;
  tasks.reserve(aims.size());
  for (const Aim aim : aims) {
    tasks.push_back(task(aim, std::ranges::equal_range(claims, aim, {}, &Claim::aim), free));
  }
  return tasks;
}

Aim Scout::best_aim() {
  const std::vector<Aim> aims = shortlist();
  // Among rivals for one aim the first to arrive stands firm, so they do not all give way at once.
  const std::vector<Task> priced = tasks(aims, [&](const Claim& claim) {
    return claim.aim == own_.aim &&
           std::pair(claim.arrival, claim.id) >= std::pair(own_.arrival, own_.id);
  });
  Aim best = kNoAim;
  double highest = -1;
  std::vector<double> gains;
  for (std::size_t number = 0; number < aims.size(); ++number) {
    gains.resize(steps(here_, aims[number]) + 1);
    plan_.forecast.gains(priced[number].belief, priced[number].arrivals, gains);
    const double gain = gains.back() * (aims[number] == own_.aim ? 1 + plan_.p[4] : 1);
    if (gain > highest) {
      highest = gain;
      best = aims[number];
    }
  }
  return best;
}

Cell Scout::pursue(Aim aim) {
  const bool stays = aim == own_.aim && is_fire(aim) && post_ == city_.cell(aim);
  const std::uint32_t arrival = aim == kNoAim ? tick_ : tick_ + steps(here_, aim);
  own_ = {own_.id, aim, stays ? std::min(own_.arrival, tick_) : arrival, tick_};
  claims_[own_.id] = own_;
  if (aim == kNoAim) {
    return walker_.wander(here_, tick_);
  }
  return is_fire(aim) ? walker_.attack(aim, here_, tick_, view_)
                      : walker_.navigator().advance(here_, goal(aim));
}

}  // namespace muster::fire
