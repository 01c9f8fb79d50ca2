#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "agent/fire/coverage.h"
#include "agent/fire/walker.h"
#include "model/mind.h"
#include "planning/fire/crews.h"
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
  std::uint32_t arrival = 0;  ///< The tick in which it starts, or started, on it.
  std::uint32_t tick = 0;     ///< When the fighter last said so.
};

/// What the scouts of a process share.
struct ScoutPlan : StreetPlan {
  explicit ScoutPlan(const Settings& settings);

  Squares squares;
  std::size_t quota;  ///< Of fires and of claims in a message; twice as many squares go in.
  std::vector<Belief> unfound;  ///< By tick: the intensity of a fire that nobody has fought.
  double p[8];
};

/// The part of a fighter that `claims` and `hierarchy` have in common. It knows the fires, the
/// searched streets and the others' claims, relays them, and prices what is left to do.
class Scout {
 public:
  /// What a message may hold after the scout's part.
  static constexpr std::size_t kSpareBytes = 16;

  Scout(const ScoutPlan& plan, const Identity& who);

  Cell here() const { return here_; }
  const Claim& claim() const { return own_; }
  Aim aim_of(std::uint32_t slot) const;
  /// Grows whenever it learns of a fire, of a fire's end or of a searched site.
  std::size_t knowledge() const;

  /// Starts a tick.
  void see(const Percept& percept);
  /// Returns a reader of the rest of the message, or nothing if no scout sent it.
  std::optional<ByteReader> hear(const Message& message);
  void tell(std::string& message) const;

  /// Whether, for all it knows, the fire still burns or the square is not all seen.
  bool is_open(Aim aim) const;
  /// The open aims near it, ascending.
  std::vector<Aim> shortlist();
  int steps(Cell from, Aim aim) { return walker_.navigator().steps(from, goal(aim)); }
  /// A task for each of the ascending aims, as if the claims that are `free` were withdrawn now.
  std::vector<Task> tasks(std::span<const Aim> aims,
                          const std::function<bool(const Claim&)>& free) const;

  /// The aim at which it saves the most damage, given the claims of the others.
  Aim best_aim();
  /// Claims the aim, and returns the cell that the action names.
  Cell pursue(Aim aim);

 private:
  bool is_fire(Aim aim) const { return aim < city_.area(); }
  Patch patch(Aim aim) const { return coverage_.unseen(aim - city_.area()); }
  Cell goal(Aim aim) const;
  Cell place(Aim aim) const;
  double fires_expected(Aim square) const;
  Task task(Aim aim, std::span<const Claim> claims,
            const std::function<bool(const Claim&)>& free) const;

  const ScoutPlan& plan_;
  const City& city_;
  WorldView view_;
  Coverage coverage_;
  Ledger<Claim> claims_;
  Walker walker_;
  Claim own_;
  Cell here_{-1, -1};
  std::optional<Cell> post_;
  std::uint32_t tick_ = 0;
};

}  // namespace muster::fire
