#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "agent/fire/coverage.h"
#include "agent/fire/world_view.h"
#include "planning/fire/street_plan.h"

namespace muster::fire {

/// Names something to do: a fire by the index of its cell, or a square to search by its number
/// after all the cells.
using Aim = std::uint32_t;
constexpr Aim kNoAim = ~0U;

/// What one fighter means to do. Messages carry it as it is.
struct Claim {
  std::uint32_t id = 0;  ///< The fighter's slot.
  Aim aim = kNoAim;
  std::uint32_t arrival = 0;  ///< The tick in which it starts, or started, on its aim.
  std::uint32_t tick = 0;     ///< When it said so,
  std::uint32_t cell = 0;     ///< and where that tick's step ended.
};

/// What the fighters of `claims` or `hierarchy` in one process share.
struct ScoutPlan : StreetPlan {
  /// What a message may hold after the intelligence.
  static constexpr std::size_t kSpareBytes = 20;
  /// A forecast from older news would say no more.
  static constexpr std::uint32_t kOldestNews = 64;

  explicit ScoutPlan(const Settings& settings);

  Squares squares;
  int lag;  ///< Ticks that a message takes.
  std::size_t max_bytes;
  std::size_t quota;  ///< Of fires and of claims in a message; twice as many squares fit.
  std::vector<Belief> unfought;  ///< By tick, up to kOldestNews: a fire that nobody has found.
};

/// What a fighter knows and relays: the fires, the searched streets and everyone's claims.
class Intelligence {
 public:
  Intelligence(const ScoutPlan& plan, std::size_t slot);

  const ScoutPlan& plan() const { return plan_; }
  Cell here() const { return here_; }
  std::uint32_t tick() const { return tick_; }
  WorldView& view() { return view_; }
  const WorldView& view() const { return view_; }
  const Coverage& coverage() const { return coverage_; }
  const std::vector<Claim>& claims() const { return claims_.items(); }
  const Claim* claim_of(std::uint32_t slot) const { return claims_.find(slot); }
  /// Grows whenever it learns of a fire, of a fire's end or of a searched site.
  std::size_t findings() const;

  bool is_fire(Aim aim) const { return aim < city_.area(); }
  Aim aim_at_square(std::uint32_t id) const { return city_.area() + id; }
  Patch unseen(Aim square) const { return coverage_.unseen(square - city_.area()); }
  /// Whether, for all it knows, the fire still burns or the square is not all seen.
  bool is_open(Aim aim) const;
  /// The street to walk to for an open aim.
  Cell goal(Aim aim) const;
  /// Roughly how far away an aim is.
  int distance(Aim aim) const;

  void see(const Percept& percept);
  void note(const Claim& own) { claims_[own.id] = own; }
  /// Returns a reader of the rest of the message, or nothing if it is not of this kind.
  std::optional<ByteReader> hear(const Message& message);
  void tell(std::string& message) const;

 private:
  bool is_square(Aim aim) const { return aim - city_.area() < plan_.squares.size(); }
  bool is_possible(const Claim& claim, std::uint32_t sent_at) const;

  const ScoutPlan& plan_;
  const City& city_;
  std::size_t slot_;
  WorldView view_;
  Coverage coverage_;
  SortedTable<Claim> claims_;
  Cell here_{-1, -1};
  std::uint32_t tick_ = 0;
};

}  // namespace muster::fire
