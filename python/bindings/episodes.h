#pragma once

#include <memory>
#include <span>
#include <vector>

#include "model/scenario/scenario.h"
#include "model/trial.h"
#include "python/bindings/arrays.h"
#include "python/bindings/crew.h"

namespace muster::python {

/// What every agent does in every lane, lane by lane.
struct TeamMoves {
  const float* actions = nullptr;
  const float* messages = nullptr;  ///< Null if nobody speaks.
  const bool* sends = nullptr;
  std::size_t message_size = 0;
};

struct Ending {
  std::size_t lane = 0;
  TrialResult result;
};

/// Trials side by side that, unlike a Simulation's, need not have started together: those that did
/// share a Simulation. The caller plays every agent. Nothing here needs the GIL.
class Episodes {
 public:
  /// The scenario must have no coordinator. Throws InputError if the lanes do not fit the machine.
  Episodes(Scenario scenario, std::size_t lanes, std::size_t threads);

  const Scenario& scenario() const { return scenario_; }
  std::size_t lanes() const { return places_.size(); }

  /// Starts trials in lanes, ending what ran there. Row k of `percepts` is that of `lanes[k]`.
  void start(std::span<const std::size_t> lanes, std::span<const std::uint64_t> trials,
             const PerceptArrays& percepts);
  /// Every lane must be running. Throws PolicyError, and changes nothing, if a move is illegal.
  std::vector<Ending> step(const TeamMoves& moves, const PerceptArrays& percepts);
  std::vector<float> state(std::size_t lane) const;

 private:
  struct Group;
  struct Place {
    std::shared_ptr<Group> group;
    std::size_t index = 0;
  };

  void hand_in(const TeamMoves& moves, Group& group) const;
  void observe(Group& group, std::span<const std::size_t> rows,
               const PerceptArrays& percepts) const;
  void observe_endings(Group& group, const PerceptArrays& percepts) const;

  Scenario scenario_;
  Crew crew_;
  std::vector<std::shared_ptr<Group>> running_;
  std::vector<Place> places_;  ///< By lane.
};

}  // namespace muster::python
