#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "model/scenario/scenario.h"
#include "model/trial.h"

namespace muster {

/// Where a results folder keeps its recordings.
std::string recordings_folder(const std::string& folder);
std::string recording_path(const std::string& folder, std::uint64_t trial);

/// Writes a file for each trial that it is given ticks of. It keeps no file open between calls.
class Recorder {
 public:
  /// `folder` is the results folder. Nothing is written before the first tick.
  Recorder(const Scenario& scenario, std::string folder);
  /// Writes what it holds of unfinished trials, if it can.
  ~Recorder();

  /// For `Sinks::tick`. Tick 0 replaces any earlier recording of its trial, and a trial's file is
  /// whole when the call with its last tick returns. Throws std::system_error that names the file.
  void add(const TickRecord& record);

 private:
  class Writer;
  std::unique_ptr<Writer> writer_;
};

}  // namespace muster
