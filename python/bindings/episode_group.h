#pragma once

#include "python/bindings/episodes.h"
#include "world/simulation.h"

namespace muster::python {

/// The lane of a trial that was cut short. It idles on until the rest of its group has ended.
constexpr std::size_t kAbandoned = SIZE_MAX;

/// Trials that started together.
struct Episodes::Group {
  Group(std::shared_ptr<const Scenario> own_scenario, std::span<const Episode> episodes,
        const LocalPolicies& policies);

  std::shared_ptr<const Scenario> scenario;
  std::vector<std::size_t> lanes;
  std::size_t running = lanes.size();  ///< Lanes that have neither ended nor been abandoned.
  std::vector<std::uint32_t> stepped;  ///< The lanes that were live before the last step.
  std::vector<TrialResult> results;    ///< Of those that it ended, in their order.
  Simulation simulation;
  LocalTeam team;
};

}  // namespace muster::python
