#pragma once

#include <array>
#include <map>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

#include "agent/fire/team/habits.h"
#include "agent/fire/team/message_format.h"
#include "agent/fire/team/squares.h"
#include "planning/fire/street_plan.h"

namespace muster::fire {

class Workspace;

/// What was tuned for each policy, by one search for all: bench/tune_teams.py.
struct Tuning {
  double search = 1;              ///< The default of `fire.search`,
  double rivalry = 1;             ///< and of `fire.rivalry`.
  bool has_dense_habits = false;  ///< Whether it heeds `fire.dense_team`.
};

/// Of `claims`, and of the teams that fall back on its plans.
constexpr Tuning kClaimsTuning{.search = 1.5, .rivalry = 1.5, .has_dense_habits = true};

/// What all the fighters of one policy in one process share. None of it carries news.
class TeamModel : public StreetPlan {
 public:
  static constexpr int kApproach = 4;

  TeamModel(const Settings& settings, Tuning tuning);
  ~TeamModel();

  static std::vector<Key> keys(Tuning tuning);

  const Sight& sight_of(std::size_t slot) const {
    return physics.is_scout(slot) ? scout_sight_ : sight_;
  }
  /// What a gain counts for, by the steps until it starts. The further away a task is, and the
  /// denser the team, the likelier it is that someone out of earshot gets there first. `approaches`
  /// is the number of streets within kApproach cells of it, or 0 for a usual one.
  std::span<const float> discounts(Target target, int approaches = 0) const {
    return (target.is_fire() ? fire_discounts_ : search_discounts_)[approaches];
  }
  /// The cells within which a fighter in a crowd looks for work.
  int crowd_reach() const { return reach * 3 / 2; }
  /// The calling thread's.
  Workspace& workspace() const;

  /// Whether there is less than a fighter to a square, so that how it searches matters.
  bool is_sparse() const { return spacing * physics.speed > Squares::kSide; }

  Habits habits;
  Habits crowd_habits = habits.in_crowd();
  Squares squares;
  MessageFormat format;
  int rounds;
  int delay;            ///< `radio.delay`.
  int reach;            ///< The cells that a fighter walks within the horizon.
  float search_weight;  ///< Scales the fires that a square is expected to hold.

 private:
  Sight sight_;
  Sight scout_sight_;
  Rows<float> fire_discounts_;
  Rows<float> search_discounts_;
  std::uint64_t serial_;  ///< Tells it from an earlier model at the same address.
  mutable std::mutex mutex_;
  mutable std::map<std::thread::id, std::unique_ptr<Workspace>> workspaces_;
};

}  // namespace muster::fire
