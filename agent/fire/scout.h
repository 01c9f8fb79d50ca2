#pragma once

#include <optional>
#include <span>
#include <vector>

#include "agent/fire/inertia.h"
#include "agent/fire/intelligence.h"
#include "agent/fire/walker.h"
#include "model/mind.h"

namespace muster::fire {

/// The part of a fighter that `claims` and `hierarchy` have in common: it plans for a group on what
/// it knows, and carries out its own part.
class Scout {
 public:
  Scout(const ScoutPlan& plan, const Identity& who);

  Cell here() const { return here_; }
  const Claim& claim() const { return own_; }
  Intelligence& intelligence() { return known_; }

  /// Starts a tick.
  void see(const Percept& percept);
  /// An aim for each of the group, such that they save the most damage beside all the others'
  /// claims. The others in the group need `lag` steps more to start on a new aim.
  std::vector<Aim> assign(std::span<const Claim> group, int lag);
  /// Whether it keeps its aim in this tick, whatever plans say.
  bool stands_firm() const { return known_.is_open(own_.aim) && inertia_.stands_firm(tick_); }
  /// Its own part in the plan for itself and its neighbours, who make the same plan if they know
  /// the same.
  Aim choose();
  /// Claims the aim, and returns the cell that the action names.
  Cell pursue(Aim aim);

 private:
  Cell whereabouts(const Claim& claim);
  std::vector<Claim> neighbourhood() const;

  const ScoutPlan& plan_;
  const City& city_;
  Inertia inertia_;
  Intelligence known_;
  Walker walker_;
  Claim own_;
  Cell here_;
  Aim post_ = kNoAim;
  std::uint32_t tick_ = 0;
};

}  // namespace muster::fire
