#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "model/trial.h"
#include "results/recordings/header.h"

namespace muster {

/// The recordings of a results folder: of the given trials, or else all in trial order. `path` may
/// also name one recording. Throws InputError if there are none, or one is missing.
std::vector<std::string> find_recordings(const std::string& path,
                                         const std::vector<std::uint64_t>& trials = {});

/// Reads one trial's recording, a tick at a time. Throws InputError, which names the file, if it
/// is damaged, of another kind, of a later format, or of another trial than its name says.
class Recording {
 public:
  explicit Recording(const std::string& path);
  ~Recording();

  const std::string& path() const;
  /// Nothing if the file was cut short before the scenario's end. It has no ticks then.
  const std::optional<RecordingHeader>& header() const { return header_; }

  /// Nothing after the last whole tick.
  std::optional<TickRecord> next();

 private:
  class Fields;

  std::unique_ptr<Fields> fields_;
  std::optional<RecordingHeader> header_;
  std::optional<std::uint64_t> named_trial_;
};

}  // namespace muster
