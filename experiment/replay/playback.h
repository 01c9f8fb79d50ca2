#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "model/scenario/registry.h"
#include "model/scenario/scenario.h"
#include "model/trial.h"
#include "results/recordings/recording.h"

namespace muster {

/// Makes the scenarios of recordings. Their policies are names only, so a recording opens without
/// them and no code in it is run. Threads may share it.
class RecordedScenarios {
 public:
  explicit RecordedScenarios(const Registry& registry) : registry_(registry) {}

  /// The recording must have a header. Recordings of one run get the same scenario, even if a
  /// resumed run found its files in another place.
  std::shared_ptr<const Scenario> of(const Recording& recording);

 private:
  const Registry& registry_;
  std::mutex mutex_;
  Value::Table latest_keys_;
  std::shared_ptr<const Scenario> latest_;
};

struct Playback {
  std::uint64_t trial = 0;
  std::uint32_t ticks = 0;
  std::uint64_t deliveries = 0;       ///< Pairs of a message and a receiver that were checked.
  std::optional<TrialResult> result;  ///< Nothing if the recording was cut short.
};

/// Feeds a recording's inputs to a `Simulation` and checks all that comes of them. Throws Mismatch,
/// which names the file and the tick, at the first difference. `watch` gets each tick with all that
/// a record holds today, also from a recording of format 1.
Playback play_back(const Scenario& scenario, Recording& recording,
                   const std::function<void(const TickRecord&)>& watch = {});

}  // namespace muster
