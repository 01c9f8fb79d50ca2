#pragma once

#include <map>
#include <string>
#include <vector>

#include "agent/actor.h"
#include "world/simulation.h"

namespace muster {

/// The policies of the slots that this process plays, built once for all its batches.
class LocalPolicies {
 public:
  struct Player {
    std::size_t slot;
    const PolicyFactory* factory;
    bool talks;
  };

  /// For the slots that `plays` accepts, or for all. Throws InputError if a policy lacks what the
  /// scenario needs.
  explicit LocalPolicies(const Scenario& scenario,
                         const std::function<bool(std::size_t slot)>& plays = {});
  LocalPolicies(const LocalPolicies&) = delete;
  LocalPolicies& operator=(const LocalPolicies&) = delete;

  const Scenario& scenario() const { return scenario_; }
  const std::vector<Player>& players() const { return players_; }

 private:
  const Scenario& scenario_;
  std::map<std::string, PolicyFactory> factories_;
  std::vector<Player> players_;
};

/// Plays those slots in one simulation, with an actor in the place of each process.
class LocalTeam {
 public:
  /// Both must outlive it.
  LocalTeam(const LocalPolicies& policies, Simulation& simulation);

  /// Plays the central policy, if it is among them. It comes before `Simulation::observe`.
  void give_orders();
  /// Fills in and checks their replies for the simulation's current round.
  void play_round();
  /// A whole tick, if they are all the slots.
  void play_tick();
  SavedPolicy save_first_lane();

 private:
  void play(std::size_t player, const Percepts& percepts);

  const LocalPolicies& policies_;
  Simulation& simulation_;
  std::vector<Actor> actors_;
};

}  // namespace muster
