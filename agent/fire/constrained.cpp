#include <fmt/format.h>

#include <algorithm>

#include "agent/fire/inertia.h"
#include "agent/fire/policies.h"
#include "agent/fire/walker.h"
#include "model/mind.h"
#include "planning/fire/street_plan.h"

namespace muster::fire {
namespace {

constexpr std::uint32_t kMark = purpose("constrained 1");
constexpr std::uint32_t kNoTarget = ~0U;

/// What follows the world view in a message. The view's reports of this tick give the head counts.
struct Status {
  std::uint32_t mark = kMark;
  std::uint32_t cell = 0;
  std::uint32_t target = kNoTarget;
  std::uint32_t arrival = 0;  ///< The tick in which it first fights, or fought, its target.
};

class Shared {
 public:
  explicit Shared(const Settings& settings)
      : physics(settings),
        roads(physics.city, settings.count("agents")),
        quota(quota_of(settings, WorldView::kOverhead + sizeof(Status), sizeof(Report))),
        delayed(settings.integer("radio.delay") > 0) {
    stand_steps_.assign(physics.city.area(), kSteps.size());
    for (const std::uint32_t site : physics.city.sites()) {
      const Cell cell = physics.city.cell(site);
      stand_steps_[site] =
          std::ranges::find(kSteps, *physics.city.stand(cell) - cell) - kSteps.begin();
    }
    const Forecast forecast(physics.law, settings.count("agents"));
    crews_ = std::min<std::size_t>(settings.count("agents"), kMostCounted);
    utilities_.resize((physics.law.levels() + 1) * crews_ * kDelays);
    for (std::size_t row = 0; row * kDelays < utilities_.size(); ++row) {
      const std::span gains = std::span(utilities_).subspan(row * kDelays, kDelays);
      forecast.gains(forecast.certain(row / crews_), std::vector<int>(row % crews_), gains);
      std::ranges::transform(gains, ceilings_, ceilings_.begin(), std::ranges::max);
    }
    for (int delay = kDelays - 2; delay >= 0; --delay) {
      ceilings_[delay] = std::max(ceilings_[delay], ceilings_[delay + 1]);
    }
  }

  /// Of joining `crew` others in `delay` steps, over the intensities that the fire may have by
  /// then.
  double utility(std::size_t intensity, std::size_t crew, int delay) const {
    return utilities_[(intensity * crews_ + std::min(crew, crews_ - 1)) * kDelays +
                      std::min(delay, kDelays - 1)];
  }
  /// No fire that is this far or further has a higher utility.
  double ceiling(int delay) const { return ceilings_[std::min(delay, kDelays - 1)]; }

  /// A faster `City::stand`, since each fighter asks it of every fire in every tick.
  Cell stand(std::uint32_t fire) const {
    const Cell cell = physics.city.cell(fire);
    const std::size_t step = stand_steps_[fire];
    return step < kSteps.size() ? cell + kSteps[step] : *physics.city.stand(cell);
  }

  Physics physics;
  Roads roads;
  std::size_t quota;
  bool delayed;

 private:
  static constexpr int kDelays = 256;
  static constexpr std::size_t kMostCounted = 64;

  std::vector<std::uint8_t> stand_steps_;  ///< By cell: the place in kSteps, for a site.
  std::size_t crews_;
  std::vector<double> utilities_;
  std::vector<double> ceilings_ = std::vector<double>(kDelays);
};

/// Section 5.5 of the thesis.
class Constrained : public Mind {
 public:
  Constrained(const Shared& shared, const Identity& who)
      : shared_(shared),
        city_(shared.physics.city),
        slot_(who.slot),
        view_(shared.physics, who.slot),
        walker_(shared.roads, shared.physics.speed_of(who.slot), who.key),
        inertia_(who.key) {}

  void act(const Percept& percept, Reply reply) override {
    const Observation seen(percept.observation);
    here_ = seen.here();
    tick_ = percept.tick;
    view_.see(percept);
    listen(percept.inbox);
    const Report* target = view_.find(own_.target);
    const bool done = target == nullptr || target->intensity == 0;
    // The thesis has no radio delay, and with one its fighters would swap fires for ever.
    const bool firm = shared_.delayed && !done && inertia_.stands_firm(tick_);
    const Status next =
        shared_.physics.is_scout(slot_) ? Status{.cell = city_.index(here_)} : choose(seen, firm);
    inertia_.note(done, next.target != own_.target);
    own_ = next;
    aim(reply.action, here_,
        own_.target == kNoTarget ? walker_.wander(here_, tick_)
                                 : walker_.attack(own_.target, here_, tick_, view_));
    view_.tell(reply.message, shared_.quota, here_, tick_);
    put(reply.message, own_);
    walker_.navigator().tidy();
    if (reply.watched()) {
      annotate(reply);
    }
  }

 private:
  struct Neighbour {
    std::size_t slot;
    Status status;
  };

  void annotate(const Reply& reply) const {
    if (own_.target == kNoTarget) {
      reply.note("wanders");
      return;
    }
    const Cell place = city_.cell(own_.target);
    reply.note(fmt::format("fights [{}, {}]", place.x, place.y));
    reply.mark(place.x, place.y, "fire");
  }

  void listen(std::span<const Message> inbox) {
    neighbours_.clear();
    news_since_ = tick_;
    for (const Message& message : inbox) {
      std::optional<ByteReader> rest = view_.hear(message);
      if (const Status status = rest ? rest->get<Status>() : Status();
          rest && rest->ok() && status.mark == kMark) {
        neighbours_.push_back({message.sender, status});
        news_since_ = message.sent_at;
      }
    }
  }

  /// The fighters who will be at the fire before this one. Old head counts are not kept.
  std::size_t crew_ahead(const Report& fire, std::uint32_t arrival) const {
    std::size_t counted = fire.tick >= news_since_ ? fire.crew : 0;
    counted -= counted > 0 && arrival < fire.tick ? 1 : 0;
    std::size_t ahead = 0;
    for (const auto& [slot, status] : neighbours_) {
      if (status.target == fire.id) {
        counted -= counted > 0 && status.arrival < fire.tick ? 1 : 0;
        ahead += std::pair(status.arrival, slot) < std::pair(arrival, slot_) ? 1 : 0;
      }
    }
    return counted + ahead;
  }

  Status choose(const Observation& seen, bool keeps_target) {
    std::vector<std::pair<int, const Report*>> by_distance;
    for (const Report& fire : view_.reports()) {
      if (keeps_target ? fire.id == own_.target : fire.intensity > 0) {
        const int distance = manhattan(here_, shared_.stand(fire.id));
        by_distance.emplace_back(fire.id == own_.target ? 0 : distance, &fire);
      }
    }
    std::ranges::make_heap(by_distance, std::greater());
    Status best{.cell = city_.index(here_)};
    double highest = -1;
    for (; !by_distance.empty(); by_distance.pop_back()) {
      std::ranges::pop_heap(by_distance, std::greater());
      const auto [distance, fire] = by_distance.back();
      if (shared_.ceiling(distance / shared_.physics.speed) <= highest) {
        break;
      }
      const Cell cell = city_.cell(fire->id);
      const int delay = walker_.navigator().steps(here_, *city_.stand(cell));
      const bool stays = fire->id == own_.target && seen.post() == cell;
      const std::uint32_t arrival = stays ? own_.arrival : tick_ + delay;
      const double utility = shared_.utility(fire->intensity, crew_ahead(*fire, arrival), delay);
      if (utility > highest) {
        highest = utility;
        best.target = fire->id;
        best.arrival = arrival;
      }
    }
    return best;
  }

  const Shared& shared_;
  const City& city_;
  std::size_t slot_;
  WorldView view_;
  Roads::Share share_{shared_.roads};
  Walker walker_;
  Inertia inertia_;
  Status own_;

  Cell here_;
  std::uint32_t tick_ = 0;
  std::uint32_t news_since_ = 0;  ///< When this tick's messages were sent.
  std::vector<Neighbour> neighbours_;
};

}  // namespace

PolicySpec constrained_policy() {
  return {.domain = "fire",
          .name = "constrained",
          .help = "Walking fighters tell those in sight what they know, and take the best fire",
          .defaults = {{"fire.setting", "walking"}},
          .check = requires_walking("constrained"),
          .warning = warn_if_mute("constrained", WorldView::kOverhead + sizeof(Status)),
          .build = build_minds<Constrained, Shared>};
}

}  // namespace muster::fire
