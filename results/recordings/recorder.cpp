#include "results/recordings/recorder.h"

#include <fmt/format.h>

#include <chrono>
#include <filesystem>
#include <map>
#include <utility>

#include "base/files.h"
#include "base/log.h"
#include "proto/convert_results.h"
#include "proto/recording.pb.h"
#include "results/recordings/compression.h"
#include "results/recordings/header.h"

namespace muster {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::size_t kFrameBytes = std::size_t{1} << 20;
constexpr std::size_t kBytesOfAllTrials = std::size_t{32} << 20;
/// About this much of a slow run is lost if the process is killed.
constexpr Clock::duration kLongestHold = std::chrono::seconds(1);

std::string encode_header(const Scenario& scenario) {
  wire::Recording recording;
  *recording.mutable_header() = to_wire(header_of(scenario));
  return recording.SerializeAsString();
}

/// Serialized messages that follow each other read as one, with their repeated fields joined.
std::string encode_tick(const TickRecord& record) {
  wire::Recording recording;
  *recording.add_ticks() = to_wire(record);
  return recording.SerializeAsString();
}

}  // namespace

std::string recordings_folder(const std::string& folder) {
  return std::filesystem::path(folder) / "recordings";
}

std::string recording_path(const std::string& folder, std::uint64_t trial) {
  return fmt::format("{}/trial-{}.pb.zst", recordings_folder(folder), trial);
}

class Recorder::Writer {
 public:
  Writer(const Scenario& scenario, std::string folder)
      : folder_(std::move(folder)),
        header_(compressor_.frame(std::array{encode_header(scenario)})) {}

  void add(const TickRecord& record) {
    if (record.tick == 0) {
      held_.erase(record.trial);
      std::filesystem::create_directories(recordings_folder(folder_));
      write_in_place(recording_path(folder_, record.trial), header_, Writing::kInstead);
    }
    Held& held = held_[record.trial];
    held.ticks.push_back(encode_tick(record));
    held.bytes += held.ticks.back().size();
    if (record.last || held.bytes >= std::min(kFrameBytes, kBytesOfAllTrials / held_.size()) ||
        Clock::now() - held.since >= kLongestHold) {
      flush(record.trial, held);
    }
    if (record.last) {
      held_.erase(record.trial);
    }
  }

  void flush_all() {
    for (auto& [trial, held] : held_) {
      flush(trial, held);
    }
  }

 private:
  /// The ticks of a running trial that are not in its file yet.
  struct Held {
    std::vector<std::string> ticks;
    std::size_t bytes = 0;
    Clock::time_point since = Clock::now();
  };

  void flush(std::uint64_t trial, Held& held) {
    // Emptied first: after a write that failed halfway, nothing more may follow in the file.
    const Held due = std::exchange(held, {});
    write_in_place(recording_path(folder_, trial), compressor_.frame(due.ticks), Writing::kAtEnd);
  }

  std::string folder_;
  Compressor compressor_;
  std::string header_;
  std::map<std::uint64_t, Held> held_;
};

Recorder::Recorder(const Scenario& scenario, std::string folder)
    : writer_(std::make_unique<Writer>(scenario, std::move(folder))) {}

Recorder::~Recorder() {
  try {
    writer_->flush_all();
  } catch (const std::exception& error) {
    log("recorder", error.what());
  }
}

void Recorder::add(const TickRecord& record) { writer_->add(record); }

}  // namespace muster
