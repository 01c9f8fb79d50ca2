#pragma once

#include <memory>
#include <string>
#include <vector>

#include "agent/fire/inertia.h"
#include "agent/fire/team/workspace.h"
#include "agent/fire/walker.h"
#include "model/mind.h"

namespace muster::fire {

/// The `coordinator.policy` that `headquarters` brings.
constexpr std::string_view kCommandPost = "command-post";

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
  Cell step(const Percept& percept);
  Cell step_towards(Cell goal);
  void annotate(const Reply& reply) const;

  Inertia inertia_;
  std::unique_ptr<Walker> stroller_;
  Target pursued_;  ///< In its last step.
  int acted_at_ = kLongAgo;
  int fought_at_ = kLongAgo;
  int planned_at_ = kLongAgo;
};

/// The registry's entry for a team of `Fighter`s.
PolicySpec team_policy(const std::string& name, std::string help);

template <class Fighter, class Model = TeamModel>
PolicySpec team_policy(const std::string& name, std::string help, Tuning tuning) {
  PolicySpec spec = team_policy(name, std::move(help));
  spec.build = [tuning](const Settings& settings) {
    return mind_per_lane(
        [model = std::make_shared<const Model>(settings, tuning)](const Identity& who) {
          return std::make_unique<Fighter>(*model, who);
        });
  };
  return spec;
}

}  // namespace muster::fire
