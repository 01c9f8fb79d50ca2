#pragma once

#include "agent/fire/team/briefing.h"
#include "agent/fire/team/tasks.h"
#include "agent/fire/team/team_model.h"

namespace muster::fire {

/// One thread's buffers and caches, which its fighters use in turn. It keeps nothing that one of
/// them has learnt for the next.
class Workspace {
 public:
  explicit Workspace(const TeamModel& model)
      : navigator(model.roads, model.physics.speed),
        gains(model.forecast),
        tasks(model, navigator, gains),
        briefing(model) {}

  Navigator navigator;
  GainTable gains;
  Tasks tasks;
  Briefing briefing;
};

}  // namespace muster::fire
