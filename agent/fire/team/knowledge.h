#pragma once

#include <cstdint>
#include <limits>
#include <utility>

#include "agent/fire/team/search_map.h"
#include "agent/fire/team/team_model.h"
#include "model/percepts.h"

namespace muster::fire {

/// What one fighter, or the headquarters, has seen and heard: fires, searched streets, claims and
/// orders. A fighter forgets what is far away, so that its step costs the same in any team.
class Knowledge {
 public:
  Knowledge(const TeamModel& model, std::size_t slot);

  const TeamModel& model() const { return model_; }
  Cell here() const { return here_; }
  int tick() const { return tick_; }
  int stamp() const { return stamp_; }
  /// The stamp of the messages that arrive in this round.
  int mail_stamp() const { return stamp_ - 1 - model_.delay * model_.rounds; }
  /// The steps that a fighter takes before an order of this round can reach it.
  int order_lag() const { return model_.format.tick_of(stamp_ + 1) + model_.delay - tick_; }
  const IdTable<Sighting>& fires() const { return fires_; }
  const SearchMap& search() const { return search_; }
  /// The others'.
  const IdTable<Claim>& claims() const { return claims_; }
  const Claim& own() const { return own_; }
  Claim& own() { return own_; }
  bool is_fighter() const { return own_.id < model_.team; }
  bool is_fighting() const {
    return own_.route.target().is_fire() && own_.route.stops[0].arrival < tick_;
  }
  const IdTable<Order>& orders() const { return orders_; }

  /// The chance that a site burned at the start, going by those that have been seen.
  float density() const;
  /// Whether, for all it knows, the fire still burns or the square is still worth a look.
  bool is_open(Target target) const;
  /// The street to walk to for an open target.
  Cell goal(Target target, const Sight& sight) const;
  /// Roughly how many cells lie between a cell and a target.
  static int distance(Cell from, Target target) { return manhattan(from, target.centre()); }
  /// Whether it has learnt anything, since the last call, that may change a plan.
  bool take_news() { return std::exchange(has_news_, false); }
  /// Whether it expects strangers, and knows of so many teammates that it minds only what is near.
  bool is_in_crowd() const { return is_in_crowd_; }
  const Habits& habits() const { return is_in_crowd_ ? model_.crowd_habits : model_.habits; }
  /// In a crowd: whether the fire has a crew, and is far away or was seen long ago.
  bool is_left_to_others(const Sighting& fire) const;
  /// Whether it takes in and passes on what has been searched there.
  bool minds(Cell district) const {
    return !is_in_crowd_ || Squares::distance_to_district(here_, district) <= model_.crowd_reach();
  }
  /// How many messages it has heard in this round.
  int company() const { return company_; }
  /// Grows whenever it learns of a fire, of a fire's end or of a searched site.
  int findings() const { return fire_findings_ + search_.sites_seen(); }
  /// The last tick in which it learnt of a burning fire nearby.
  int alarmed_at() const { return alarmed_at_; }

  /// Starts a round, with the senses of a fighter or from the place of the headquarters.
  void update(const Percept& percept);
  void update_at(Cell place, const Percept& percept);
  void give(const Order& order) { orders_[order.id] = order; }
  /// For a fire that is not there, though a message said so.
  void dismiss(Target fire);

 private:
  bool is_near(Cell cell) const;
  int remoteness(const Sighting& fire) const;
  int remoteness(const Claim& claim) const;
  void start_round(const Percept& percept);
  void forget();
  void see(const Sighting& fire);
  void add(Sighting fire);
  void revise(Sighting& known, const Sighting& news);

  void hear(std::span<const Message> inbox);
  bool hear_sender(BitReader& in, const Message& message);
  void hear_news(BitReader& in, int tick);
  std::string_view hear_world_view(const Message& message);
  void hear(const Sighting& fire);
  Claim* hear(const Claim& claim);

  const TeamModel& model_;
  const City& city_;
  Cell here_ = kNowhere;
  int tick_ = kLongAgo;
  int stamp_ = kLongAgo;
  Claim own_;
  IdTable<Sighting> fires_;
  IdTable<Claim> claims_;
  IdTable<Order> orders_{1};
  SearchMap search_;
  // It takes in nothing that is more remote than what it last had to forget. They widen with time.
  int fire_radius_ = std::numeric_limits<int>::max() / 2;
  int claim_radius_ = fire_radius_;
  float last_density_ = 0;  ///< From before it first forgot a fire; until then 0.
  bool has_forgotten_claims_ = false;
  bool is_in_crowd_ = false;
  bool has_news_ = true;
  int company_ = 0;
  int fire_findings_ = 0;
  int alarmed_at_ = 0;
};

}  // namespace muster::fire
