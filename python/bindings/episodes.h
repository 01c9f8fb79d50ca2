#pragma once

#include <map>
#include <memory>
#include <span>
#include <vector>

#include "base/thread_pool.h"
#include "experiment/local_team.h"
#include "model/trial.h"
#include "python/bindings/arrays.h"
#include "python/bindings/caller_scenario.h"

namespace muster::python {

/// What the caller's agents do in every lane, lane by lane.
struct TeamMoves {
  const float* actions = nullptr;   ///< With a discrete format, one choice for each.
  const float* messages = nullptr;  ///< Null if nobody speaks.
  const bool* sends = nullptr;
  const std::int64_t* addressees = nullptr;  ///< Negative for a broadcast; null if all are.
};

/// Where the caller's agents are shown what they need for a step. Their rows are lanes.
struct TeamView {
  const PerceptArrays& percepts;
  bool* absent = nullptr;
  std::int8_t* masks = nullptr;  ///< With a discrete format.
  bool* hears = nullptr;         ///< For each agent, a flag for each slot on the radio. Optional.
};

struct Episode {
  std::size_t lane = 0;
  std::int64_t seed = 0;
  std::uint64_t trial = 0;
};

struct Ending {
  std::size_t lane = 0;
  TrialResult result;
};

/// Trials side by side that, unlike a Simulation's, need not have started together: those that did
/// share a Simulation. A step is a round if the caller has messages, and else a whole tick.
/// Nothing here needs the GIL.
class Episodes {
 public:
  /// `source` must outlive it. Throws InputError if the lanes do not fit the machine.
  Episodes(const CallerScenario& source, const Format& format, std::size_t lanes,
           std::size_t threads);

  std::size_t lanes() const { return places_.size(); }
  /// The caller's agents.
  std::size_t agents() const { return agents_; }
  std::size_t choices() const { return choices_; }
  std::size_t running_lanes() const { return running_lanes_; }

  /// Ends what ran in those lanes. Row k of `view` is that of `episodes[k]`.
  void start(std::span<const Episode> episodes, const TeamView& view);
  /// Steps the running lanes, and shows all. Throws PolicyError, and changes nothing, if a move is
  /// illegal. If a policy of the scenario fails, every trial ends.
  std::vector<Ending> step(const TeamMoves& moves, const TeamView& view);
  /// Shows all lanes again.
  void show(const TeamView& view);
  /// Null before the lane's first start.
  const World* world(std::size_t lane) const;

 private:
  struct Group;
  struct Place {
    std::shared_ptr<Group> group;
    std::size_t index = 0;
    bool running = false;
  };

  std::shared_ptr<const Scenario> scenario_with(std::int64_t seed);
  void leave(std::size_t lane);
  void drop_idle_groups();
  void hand_in(const TeamMoves& moves, Group& group) const;
  /// False if one is not finite.
  bool hand_in_action_rows(const float* actions, Group& group) const;
  void hand_in_actions(const float* actions, Group& group, std::size_t agent) const;
  void hand_in_messages(const TeamMoves& moves, Group& group, std::size_t agent) const;
  void advance(Group& group) const;
  void begin_tick(Group& group) const;
  /// `rows` has the view's row for each lane of the group.
  void show_running(Group& group, std::span<const std::size_t> rows, const TeamView& view) const;
  void show_percepts(Group& group, std::size_t row, std::size_t target, const TeamView& view) const;
  void show_world(Group& group, std::size_t index, std::size_t target, const TeamView& view) const;
  void show_ended(const TeamView& view) const;
  void show_facts(Group& group, std::size_t index, std::size_t row, const TeamView& view) const;

  const CallerScenario& source_;
  const Scenario& scenario_;
  Format format_;
  std::size_t first_;  ///< The caller's first slot.
  std::size_t agents_;
  std::size_t choices_;
  bool has_faults_;
  /// Whether the caller plays every slot of array worlds, so that no percepts are needed.
  bool direct_;
  LocalPolicies policies_;
  ThreadPool pool_;
  std::map<std::int64_t, std::weak_ptr<const Scenario>> seeded_;
  std::vector<std::shared_ptr<Group>> running_;
  std::vector<Place> places_;  ///< By lane.
  std::size_t running_lanes_ = 0;
};

}  // namespace muster::python
