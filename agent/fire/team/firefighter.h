#pragma once

#include <memory>
#include <string>
#include <vector>

#include "agent/fire/inertia.h"
#include "agent/fire/team/workspace.h"
#include "agent/fire/walker.h"
#include "model/mind.h"

namespace muster::fire {

/// What all our walking teams have in common. In each round a fighter sees, hears, chooses a target
/// and tells what is most worth saying; in the last it also takes a step. A policy adds the choice.
class Firefighter : public TalkingMind {
 public:
  Firefighter(const TeamModel& model, const Identity& who);

  void talk(const Percept& percept, Reply reply) final;
  void act(const Percept& percept, Reply reply) final;

 protected:
  /// Changes its claim, or leaves it as it is. A target that is done has to be replaced.
  virtual void choose() = 0;
  virtual void speak(const Reply& reply) { broadcast(reply); }
  /// For the replay: how it came by its target.
  virtual std::string reason() const { return {}; }

  Target target() const { return known_.own().route.target(); }
  /// Whether its target is done, it has news, or its last plan is some ticks old. It counts on the
  /// caller to plan if so.
  bool should_plan();
  /// Its own part in a plan for itself and its nearest neighbours, who make the same plan if they
  /// know the same.
  Target plan_with_neighbours();
  /// Claims the target, which is open or none.
  void take(Target next);
  /// Whether an order makes sense to it.
  bool can_take(Target order) const {
    return known_.is_open(order) && !(order.is_fire() && model_.physics.is_scout(known_.own().id));
  }
  /// Returns whether all that it knows fitted.
  bool broadcast(const Reply& reply, int orders_since = Audience().orders_since) const;
  Tasks& tasks() const { return model_.workspace().tasks; }

  const TeamModel& model_;
  Knowledge known_;
  RandomKey key_;

 private:
  void think(const Percept& percept);
  /// With nothing to do in a crowd, it stays where it is and says little.
  bool is_waiting() const { return !target() && known_.is_in_crowd(); }
  Cell step(const Percept& percept);
  Cell first_step();
  Cell step_towards(Cell goal);
  void annotate(const Reply& reply) const;

  Roads::Share share_{model_.roads};
  Inertia inertia_;
  std::unique_ptr<Walker> stroller_;
  Target pursued_;  ///< In its last step.
  int acted_at_ = kLongAgo;
  int fought_at_ = kLongAgo;
  int planned_at_ = kLongAgo;
};

}  // namespace muster::fire
