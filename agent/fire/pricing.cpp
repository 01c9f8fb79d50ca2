#include "agent/fire/pricing.h"

#include <bit>
#include <cmath>
#include <tuple>

#include "base/limits.h"

namespace muster::fire {
namespace {

constexpr std::size_t kNearFires = 8;
constexpr std::size_t kNearSquares = 9;
constexpr int kNearRings = 8;
constexpr double kLatestArrival = 8;  ///< In horizons. Later ones make no difference.

// Fitted on the thesis's city and on a street map.
constexpr double kFireRivalry = 1.4;
constexpr double kSquareRivalry = 2.2;
constexpr double kSquaresPerTrip = 2;  ///< A searcher sees more than the square that it goes to.

/// The further away a task is, and the denser the team, the likelier it is that someone out of
/// earshot gets there first.
double patience(const ScoutPlan& plan, double rivalry) {
  return 1 / (1 + rivalry / (plan.spacing * std::sqrt(plan.spacing)));
}

/// Nobody is told the number of fires. The first guess is one for each fighter, and what has been
/// found soon outweighs it.
double chance_of_fire(const Intelligence& known, Aim square) {
  constexpr double kGuessWeight = 4;
  const double sites_per_fighter = static_cast<double>(known.plan().physics.city.sites().size()) /
                                   static_cast<double>(known.plan().team);
  const double density =
      (static_cast<double>(known.view().reports().size()) + kGuessWeight) /
      (static_cast<double>(known.coverage().sites_seen()) + kGuessWeight * sites_per_fighter);
  const double expected = kSquaresPerTrip * density * std::popcount(known.unseen(square).cells);
  return expected / (1 + expected);
}

/// The last that is known of an aim, which nobody has reached before `tick` unless in `crew`.
struct News {
  Task task;
  std::uint32_t tick = 0;
  std::size_t crew = 0;
};

News news_of(const Intelligence& known, Aim aim, std::span<const Claim> claims) {
  const ScoutPlan& plan = known.plan();
  if (known.is_fire(aim)) {
    const Report& fire = *known.view().find(aim);
    return {{plan.forecast.certain(fire.intensity), {}, patience(plan, kFireRivalry)},
            fire.tick,
            std::min<std::size_t>(fire.crew, plan.team)};  // Hearsay may give any count.
  }
  const std::uint32_t tick = std::min(claims.empty() ? ~0U : claims.front().arrival, known.tick());
  Belief belief = plan.unfought[std::min(tick, ScoutPlan::kOldestNews)];
  const double scale = chance_of_fire(known, aim);
  std::ranges::for_each(belief, [&](double& chance) { chance *= scale; });
  return {{std::move(belief), {}, patience(plan, kSquareRivalry)}, tick};
}

/// `claims` are those on the aim, by arrival.
Task task_of(const Intelligence& known, Aim aim, std::span<const Claim> claims,
             std::span<const Claim> group) {
  const ScoutPlan& plan = known.plan();
  const std::uint32_t now = known.tick();
  News news = news_of(known, aim, claims);

  // Those who were due before the sighting are in its head count, or else never came.
  const auto uncounted = std::ranges::lower_bound(claims, news.tick, {}, &Claim::arrival);
  auto next = uncounted;
  for (auto tick = now - std::min(now - news.tick, ScoutPlan::kOldestNews); tick < now; ++tick) {
    while (next != claims.end() && next->arrival <= tick) {
      ++next;
    }
    plan.forecast.advance(news.task.belief, news.crew + (next - uncounted));
  }

  const auto in_group = [&](const Claim& claim) {
    return std::ranges::find(group, claim.id, &Claim::id) != group.end();
  };
  const std::size_t withdrawn = std::count_if(claims.begin(), uncounted, in_group);
  news.task.arrivals.assign(news.crew - std::min(news.crew, withdrawn), 0);
  for (const Claim& claim : std::span(uncounted, claims.end())) {
    const std::uint32_t delay = std::max(claim.arrival, now) - now;
    if (!in_group(claim) && delay <= kLatestArrival * plan.horizon) {
      news.task.arrivals.push_back(static_cast<int>(delay));
    }
  }
  return std::move(news.task);
}

}  // namespace

std::vector<Aim> shortlist(const Intelligence& known, std::span<const Claim> group, bool busy) {
  const auto nearness = [&](Aim aim) { return std::pair(known.distance(aim), aim); };
  std::vector<Aim> aims;
  aims.reserve(known.view().reports().size() + kNearSquares + group.size());
  for (const Report& fire : known.view().reports()) {
    if (fire.intensity > 0) {
      aims.push_back(fire.id);
    }
  }
  keep_least(aims, kNearFires, nearness);

  std::vector<Patch> patches = known.coverage().unseen_near(known.here(), kNearSquares,
                                                            busy ? kNearRings : limits::kMapSide);
  keep_least(patches, kNearSquares,
             [&](Patch patch) { return nearness(known.aim_at_square(patch.id)); });
  for (const Patch patch : patches) {
    aims.push_back(known.aim_at_square(patch.id));
  }

  for (const Claim& member : group) {
    if (known.is_open(member.aim)) {
      aims.push_back(member.aim);
    }
  }
  std::ranges::sort(aims);
  aims.erase(std::ranges::unique(aims).begin(), aims.end());
  return aims;
}

std::vector<Task> price(const Intelligence& known, std::span<const Aim> aims,
                        std::span<const Claim> group) {
  std::vector<Claim> claims;
  claims.reserve(known.claims().size());
  std::ranges::copy_if(known.claims(), std::back_inserter(claims), [&](const Claim& claim) {
    return std::ranges::binary_search(aims, claim.aim);
  });
  std::ranges::sort(claims, {}, [](const Claim& c) { return std::tuple(c.aim, c.arrival, c.id); });
  std::vector<Task> tasks;
  tasks.reserve(aims.size());
  for (const Aim aim : aims) {
    tasks.push_back(
        task_of(known, aim, std::ranges::equal_range(claims, aim, {}, &Claim::aim), group));
  }
  return tasks;
}

}  // namespace muster::fire
