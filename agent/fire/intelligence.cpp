#include "agent/fire/intelligence.h"

#include <algorithm>

#include "agent/fire/gossip.h"
#include "model/random.h"

namespace muster::fire {
namespace {

constexpr std::uint32_t kMark = purpose("intelligence 1");
constexpr std::size_t kOverhead = WorldView::kOverhead + 3 * sizeof(std::uint32_t);
constexpr std::size_t kUsualQuota = 32;
constexpr double kClaimLifetime = 3;  ///< In horizons.

}  // namespace

ScoutPlan::ScoutPlan(const Settings& settings)
    : StreetPlan(settings),
      squares(physics),
      lag(1 + static_cast<int>(settings.integer("radio.delay"))),
      max_bytes(settings.count("radio.max_bytes")),
      quota(std::min(kUsualQuota, quota_of(settings, kOverhead + kSpareBytes,
                                           sizeof(Report) + sizeof(Claim) + 2 * sizeof(Patch)))) {
  const std::size_t levels = physics.law.levels();
  Belief belief(levels + 1, 1.0 / static_cast<double>(levels));
  belief[0] = 0;
  while (unfought.size() <= kOldestNews) {
    unfought.push_back(belief);
    forecast.advance(belief, 0);
  }
}

Intelligence::Intelligence(const ScoutPlan& plan, std::size_t slot)
    : plan_(plan),
      city_(plan.physics.city),
      slot_(slot),
      view_(plan.physics, slot),
      coverage_(plan.physics, plan.squares) {}

std::size_t Intelligence::findings() const {
  return coverage_.sites_seen() + view_.reports().size() +
         std::ranges::count(view_.reports(), 0, &Report::intensity);
}

bool Intelligence::is_open(Aim aim) const {
  if (is_fire(aim)) {
    const Report* fire = view_.find(aim);
    return fire != nullptr && fire->intensity > 0;
  }
  return is_square(aim) && unseen(aim).cells != 0;
}

Cell Intelligence::goal(Aim aim) const {
  return is_fire(aim) ? *city_.stand(city_.cell(aim)) : plan_.squares.lookout(unseen(aim));
}

int Intelligence::distance(Aim aim) const {
  if (is_fire(aim)) {
    return manhattan(here_, city_.cell(aim));
  }
  return is_square(aim) ? manhattan(here_, plan_.squares.centre(aim - city_.area())) : 0;
}

void Intelligence::see(const Percept& percept) {
  const Observation seen(percept.observation);
  tick_ = percept.tick;
  view_.see(percept);
  if (std::exchange(here_, seen.here()) != seen.here()) {
    coverage_.look(here_);
  }
  const double lifetime = plan_.lag + kClaimLifetime * plan_.horizon;
  claims_.erase_if([&](const Claim& claim) { return claim.tick + lifetime < tick_; });
}

bool Intelligence::is_possible(const Claim& claim, std::uint32_t sent_at) const {
  return claim.id < plan_.team && claim.tick <= sent_at && claim.cell < city_.area() &&
         city_.is_street(city_.cell(claim.cell));
}

std::optional<ByteReader> Intelligence::hear(const Message& message) {
  std::optional<ByteReader> rest = view_.hear(message);
  if (!rest || rest->get<std::uint32_t>() != kMark) {
    return std::nullopt;
  }
  const auto is_credible = [&](const Claim& claim) {
    return claim.id != slot_ && is_possible(claim, message.sent_at);
  };
  const auto update = [&](Claim& known, const Claim& heard) {
    if (heard.tick > known.tick && is_credible(heard)) {
      known = heard;
    }
  };
  claims_.merge(take_list<Claim>(message, *rest), update, is_credible);
  coverage_.hear(take_list<Patch>(message, *rest));
  return rest;
}

void Intelligence::tell(std::string& message) const {
  view_.tell(message, plan_.quota, here_, tick_);
  put(message, kMark);
  put_some(message, claims(), plan_.quota, tick_,
           [&](const Claim& claim) { return claim.id == slot_ ? 0 : 1 + distance(claim.aim); });
  coverage_.tell(message, 2 * plan_.quota, here_, tick_);
}

}  // namespace muster::fire
