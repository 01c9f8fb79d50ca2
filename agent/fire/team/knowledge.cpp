#include "agent/fire/team/knowledge.h"

#include <algorithm>
#include <bit>

#include "agent/fire/world_view.h"
#include "model/fire/views.h"

namespace muster::fire {
namespace {

constexpr double kClaimLifetime = 3;  ///< In horizons.
constexpr double kRevisit = 1.2;      ///< In horizons.
/// In a round. A larger crowd mostly repeats itself, and would cost the square of its size.
constexpr std::size_t kMostBytesHeard = 256;
/// The steps that a fire is taken to have burned before it was found, for each level of intensity.
constexpr int kStepsPerLevel = 1;
/// What happens within this many horizons on foot is news.
constexpr float kNear = 1.5F;
constexpr float kNearInCrowd = 0.5F;
/// In horizons. A fire that had a crew so long ago is most likely out.
constexpr double kOldestInCrowd = 1.5;
/// In horizons without an alarm. After that, the others may have missed something far away.
constexpr int kLongestTrust = 20;

/// Keeps about the nearest three quarters of `most`, and returns how remote the rest were at least.
template <class Item>
int keep_nearest(IdTable<Item>& table, std::size_t most, const auto& remoteness) {
  thread_local std::vector<int> all;
  all.resize(table.size());
  std::ranges::transform(table, all.begin(), remoteness);
  // Bit by bit, which on so few is faster than `nth_element`, whose branches are hard to predict.
  int radius = 0;
  for (auto bit = static_cast<int>(std::bit_floor<unsigned>(std::ranges::max(all))); bit > 0;
       bit /= 2) {
    std::size_t nearer = 0;
    for (const int other : all) {
      nearer += other < radius + bit ? 1 : 0;
    }
    radius += nearer <= most * 3 / 4 ? bit : 0;
  }
  table.erase_if([&](const Item& item) { return remoteness(item) > radius; });
  return radius;
}

}  // namespace

Knowledge::Knowledge(const TeamModel& model, std::size_t slot)
    : model_(model),
      city_(model.physics.city),
      own_{static_cast<std::uint32_t>(slot)},
      search_(model.squares, model.physics.spread, static_cast<int>(kRevisit * model.horizon),
              model.habits.sites_per_trip) {}

/// Nobody is told the number of fires. The first guess is one for each fighter, and what has been
/// found soon outweighs it.
float Knowledge::density() const {
  constexpr float kGuessWeight = 4;
  const float sites_per_fighter =
      static_cast<float>(city_.sites().size()) / static_cast<float>(model_.team);
  return last_density_ > 0
             ? last_density_
             : (static_cast<float>(fires_.size()) + kGuessWeight) /
                   (static_cast<float>(search_.sites_seen()) + kGuessWeight * sites_per_fighter);
}

bool Knowledge::is_open(Target target) const {
  if (target.is_fire()) {
    const Sighting* fire = fires_.find(target.id);
    return fire != nullptr && fire->intensity > 0;
  }
  return model_.squares.contains(target.place()) && search_.pending(target.place()) != 0;
}

Cell Knowledge::goal(Target target, const Sight& sight) const {
  return target.is_fire() ? fires_.find(target.id)->stand
                          : sight.lookout({target.place(), search_.pending(target.place())});
}

bool Knowledge::is_near(Cell cell) const {
  return !is_fighter() || manhattan(here_, cell) <= (is_in_crowd_ ? kNearInCrowd : kNear) *
                                                        static_cast<float>(model_.reach);
}

bool Knowledge::is_left_to_others(const Sighting& fire) const {
  return is_in_crowd_ && fire.crew > 0 &&
         (fire.tick + kOldestInCrowd * model_.horizon < tick_ ||
          manhattan(here_, fire.cell()) > model_.crowd_reach());
}

/// A fire that is out matters less. But in a crowd, one who forgets it soon hears that it burns.
int Knowledge::remoteness(const Sighting& fire) const {
  return manhattan(here_, fire.cell()) * (fire.intensity > 0 || is_in_crowd_ ? 1 : 2);
}

int Knowledge::remoteness(const Claim& claim) const {
  return claim.cell != kNowhere ? manhattan(here_, claim.cell)
         : claim.route.size > 0 ? distance(here_, claim.route.target())
                                : 0;
}

void Knowledge::start_round(const Percept& percept) {
  const bool is_new_tick = tick_ != static_cast<int>(percept.tick);
  tick_ = static_cast<int>(percept.tick);
  stamp_ = tick_ * model_.rounds + static_cast<int>(percept.round);
  search_.start_tick(tick_);
  if (is_new_tick) {
    forget();
  }
}

void Knowledge::forget() {
  if ((tick_ + own_.id) % 4 == 0) {
    const int lifetime = 1 + model_.delay + static_cast<int>(kClaimLifetime * model_.horizon);
    const int oldest = stamp_ - lifetime * model_.rounds;
    claims_.erase_if([&](const Claim& c) { return std::max(c.stamp, c.heard_at) < oldest; });
    orders_.erase_if([&](const Order& order) { return order.stamp < oldest; });
  }
  if (!is_fighter()) {
    return;
  }
  const auto by_remoteness = [&](const auto& fact) { return remoteness(fact); };
  ++fire_radius_;
  ++claim_radius_;
  if (fires_.size() > model_.habits.most_fires) {
    last_density_ = density();
    fire_radius_ = keep_nearest(fires_, model_.habits.most_fires, by_remoteness);
  }
  if (claims_.size() > model_.habits.most_claims) {
    claim_radius_ = keep_nearest(claims_, model_.habits.most_claims, by_remoteness);
    has_forgotten_claims_ = true;
  }
  is_in_crowd_ = model_.habits.expects_strangers && has_forgotten_claims_ &&
                 claims_.size() >= model_.habits.most_claims / 2 &&
                 tick_ - alarmed_at_ < kLongestTrust * model_.horizon;
}

void Knowledge::update(const Percept& percept) {
  if (has_forgotten_claims_) {  // The team is so large that all this has left the cache.
    for (const Message& message : percept.inbox) {
      __builtin_prefetch(message.bytes.data());
    }
    fires_.prefetch();
    claims_.prefetch();
    search_.districts().prefetch();
  }
  const Observation seen(percept.observation);
  const bool is_new_tick = tick_ != static_cast<int>(percept.tick);
  const bool has_moved = std::exchange(here_, seen.here()) != seen.here();
  start_round(percept);
  for (std::size_t number = 0; is_new_tick && number < seen.fires(); ++number) {
    const Fire fire = seen.fire(number);
    see({Target::fire(fire.cell).id, tick_, fire.intensity, fire.crew});
  }
  hear(percept.inbox);
  if (has_moved || model_.physics.spread.adds_fires()) {
    search_.see(model_.sight_of(own_.id).from(here_));
  }
}

void Knowledge::update_at(Cell place, const Percept& percept) {
  here_ = place;
  start_round(percept);
  hear(percept.inbox);
}

void Knowledge::see(const Sighting& fire) {
  if (Sighting* known = fires_.find(fire.id)) {
    revise(*known, fire);
  } else {
    add(fire);
  }
}

[[gnu::noinline]] void Knowledge::add(Sighting fire) {
  const std::optional<Cell> stand =
      city_.is_building(fire.cell()) ? city_.stand(fire.cell()) : std::nullopt;
  if (stand) {
    const Sighting unknown{fire.id, fire.tick - kStepsPerLevel * fire.intensity, 0, 0, tick_,
                           *stand};
    revise(fires_.add(unknown), fire);
  }
}

void Knowledge::revise(Sighting& known, const Sighting& news) {
  if ((known.intensity > 0) != (news.intensity > 0)) {
    known.learnt_at = tick_;
    ++fire_findings_;
    if (is_near(known.cell())) {
      has_news_ = has_news_ || news.intensity > 0 || !is_fighting();
      alarmed_at_ = news.intensity > 0 ? tick_ : alarmed_at_;
    }
  }
  if (news.intensity > 0 && model_.physics.spread.chance > 0) {
    const auto highest = static_cast<float>(model_.physics.law.levels());
    search_.expose(known.cell(), static_cast<float>(news.intensity) / highest, known.tick,
                   news.tick);
  }
  known.tick = news.tick;
  known.intensity = news.intensity;
  known.crew = news.crew;
}

void Knowledge::dismiss(Target fire) { revise(*fires_.find(fire.id), {fire.id, tick_}); }

/// It hears everyone's own claim. In a crowd it hears the rest of only some messages, and first of
/// those from fighters that it has just met.
[[gnu::flatten]] void Knowledge::hear(std::span<const Message> inbox) {
  std::size_t heard = 0;
  company_ = static_cast<int>(inbox.size());
  std::size_t next =
      inbox.empty() ? 0 : (own_.id + stamp_) % static_cast<std::uint32_t>(inbox.size());
  for (std::size_t left = inbox.size(); left > 0; --left) {
    const Message& message = inbox[next];
    next = next + 1 == inbox.size() ? 0 : next + 1;
    BitReader in(model_.format.is_tagged() ? hear_world_view(message) : message.bytes);
    if (!model_.format.get_tag(in)) {
      continue;
    }
    const bool is_stranger = hear_sender(in, message);
    if (!is_fighter() || message.sender >= model_.team ||
        heard < (is_stranger ? kMostBytesHeard : model_.habits.bytes_heard)) {
      heard += message.bytes.size();
      hear_news(in, static_cast<int>(message.sent_at));
    }
  }
}

/// Reads the sections before the fires. Returns whether the sender was not heard in the last round.
bool Knowledge::hear_sender(BitReader& in, const Message& message) {
  const MessageFormat& format = model_.format;
  const int stamp = mail_stamp();
  Claim claim{message.sender};
  if (in.flag()) {
    claim.stamp = stamp;
    format.get(in, claim.route, static_cast<int>(message.sent_at));
  }
  claim.cell = in.flag() ? format.get_cell(in) : kNowhere;
  const std::uint32_t leader = in.flag() ? format.get_slot(in) : kNobody;
  while (in.flag()) {
    Order order = format.get_order(in, stamp);
    order.sender = message.sender;
    if (order.id < model_.team && order.stamp > orders_[order.id].stamp) {
      give(order);
    }
  }
  // A fighter would not be on its way there if nothing burned.
  if (const Target target = claim.route.target();
      target.is_fire() && !format.is_roomy() && fires_.find(target.id) == nullptr) {
    hear(Sighting{target.id, -1, static_cast<int>(model_.physics.law.levels())});
  }
  Claim* known = hear(claim);
  if (known == nullptr) {
    return false;
  }
  known->leader = leader == kNobody ? known->leader : leader;
  return std::exchange(known->heard_at, stamp) < stamp - 1;
}

void Knowledge::hear_news(BitReader& in, int tick) {
  const MessageFormat& format = model_.format;
  while (in.flag()) {
    hear(format.get_sighting(in, tick));
  }
  for (Survey survey; in.flag();) {
    format.get(in, survey, tick);
    if (minds(survey.district)) {
      search_.hear(survey);
    }
  }
  const int stamp = mail_stamp();
  for (Claim claim; in.flag();) {
    format.get(in, claim, stamp);
    hear(claim);
  }
  while (in.flag()) {
    search_.hear(format.get_patch(in));
  }
}

/// The thesis's fighters have a longer form for their sightings. Returns the rest of the message.
std::string_view Knowledge::hear_world_view(const Message& message) {
  ByteReader reader(message.bytes);
  if (reader.get<std::uint32_t>() != WorldView::kMark) {
    return message.bytes;
  }
  for (const Report& report : reader.get_all<Report>()) {
    if (report.id < city_.area() && report.tick <= message.sent_at) {
      hear(Sighting{Target::fire(city_.cell(report.id)).id, static_cast<int>(report.tick),
                    report.intensity, report.crew});
    }
  }
  return message.bytes.substr(message.bytes.size() - reader.remaining());
}

void Knowledge::hear(const Sighting& fire) {
  Sighting* known = fires_.find(fire.id);
  const bool is_possible = fire.intensity <= static_cast<int>(model_.physics.law.levels());
  if (known == nullptr) {
    if (is_possible && remoteness(fire) <= fire_radius_ && !is_left_to_others(fire)) {
      add(fire);
    }
    return;
  }
  // A fire that is out stays out. Only one that is seen to burn right now belies that.
  const int tick = fire.intensity > 0 ? fire.tick : tick_;
  if (known->intensity > 0 && tick > known->tick && is_possible) {
    revise(*known, fire);
  }
}

Claim* Knowledge::hear(const Claim& claim) {
  Claim* known = claims_.find(claim.id);
  if (known == nullptr) {
    if (claim.id >= model_.team || claim.id == own_.id || remoteness(claim) > claim_radius_) {
      return nullptr;
    }
    known = &claims_.add({claim.id});
  }
  if (claim.stamp > known->stamp) {
    const Target target = claim.route.target();
    if (target != known->route.target() && target) {
      has_news_ = has_news_ || target == own_.route.target() ||
                  (!is_fighting() && is_near(target.centre()));
    }
    known->stamp = claim.stamp;
    known->cell = city_.is_street(claim.cell) ? claim.cell : kNowhere;
    known->route = claim.route;
  }
  return known;
}

}  // namespace muster::fire
