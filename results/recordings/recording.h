#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "model/scenario/settings.h"
#include "model/trial.h"

namespace muster {

constexpr std::uint32_t kRecordingFormat = 1;

/// The recordings of a results folder: of the given trials, or else all in trial order. `path` may
/// also name one recording. Throws InputError if there are none, or one is missing.
std::vector<std::string> find_recordings(const std::string& path,
                                         const std::vector<std::uint64_t>& trials = {});

/// Reads one trial's recording, a tick at a time. Throws InputError, which names the file, if it
/// is damaged, of another kind or of a later format.
class Recording {
 public:
  explicit Recording(const std::string& path);
  ~Recording();

  const std::string& path() const;
  /// Nothing if the file was cut short before the scenario's end. It has no ticks then.
  const std::optional<Settings>& settings() const { return settings_; }
  bool has_coordinator() const { return coordinator_; }

  /// Nothing after the last whole tick.
  std::optional<TickRecord> next();

 private:
  class Fields;

  std::unique_ptr<Fields> fields_;
  std::optional<Settings> settings_;
  bool coordinator_ = false;
};

}  // namespace muster
