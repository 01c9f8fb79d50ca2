#include "experiment/replay/replay_page.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/log.h"
#include "experiment/replay/format_1.h"
#include "experiment/replay/mail_audit.h"
#include "experiment/replay/playback.h"
#include "results/storage/snapshot.h"
#include "results/text/text.h"
#include "viewer/blob.h"
#include "viewer/frame.h"
#include "viewer/player_page.h"

namespace muster {
namespace {

constexpr std::size_t kUsualTrials = 20;
constexpr std::size_t kUsualPackedBytes = std::size_t{8} << 20;

/// The frames of one trial that go into the page.
class TrialFrames {
 public:
  TrialFrames(const RecordingHeader& header, const Scenery& scenery, const ReplayChoice& choice)
      : encoder_(header, scenery), choice_(choice) {}

  void add(const TickRecord& record) {
    if (record.tick >= choice_.first_tick && blob_.unpacked_bytes() < choice_.bytes_per_trial) {
      blob_.add(encoder_.encode(record));
      shown_until_ = record.tick + 1;
    } else {
      encoder_.skip(record);
    }
    trial_ = record.trial;
    ticks_ = record.tick + 1;
    whole_ = record.last;
    if (record.end) {
      result_ = record.end->result;
    }
  }

  bool empty() const { return shown_until_ == 0; }
  std::string packed() { return blob_.finish(); }

  Value summary(std::string notice) const {
    notice += result_ ? notice_of(*result_) : "";
    if (!whole_) {
      notice += fmt::format("The recording was cut short after {}. ", counted(ticks_, "tick"));
    }
    if (shown_until_ < ticks_) {
      const std::string limit = fmt::format(
          "Trial {} is too large for one page, which ends at tick {} of {}; "
          "muster replay --from {} shows what follows.",
          trial_, shown_until_ - 1, ticks_, shown_until_);
      log("replay", limit);
      notice += limit;
    }
    return Value::Table{{"trial", trial_},
                        {"ticks", ticks_},
                        {"result", result_ ? describe_result(*result_) : Value()},
                        {"notice", notice}};
  }

 private:
  FrameEncoder encoder_;
  const ReplayChoice& choice_;
  Blob blob_;
  std::uint64_t trial_ = 0;
  std::uint32_t ticks_ = 0;
  std::uint32_t shown_until_ = 0;
  bool whole_ = false;
  std::optional<TrialResult> result_;
};

class PageBuilder {
 public:
  PageBuilder(const Registry& registry, const ReplayChoice& choice)
      : registry_(registry), scenarios_(registry), choice_(choice) {}

  bool is_full() const {
    return trials_.size() >= kUsualTrials || packed_bytes_ >= kUsualPackedBytes;
  }

  void add(const std::string& path) {
    Recording recording(path);
    if (!recording.header()) {
      return;
    }
    if (!header_) {
      start_page(recording);
    } else if (!same_scenario(recording)) {
      throw InputError(
          fmt::format("{} is of another scenario than the recordings before it", path));
    }
    if (recording.header()->format == 1) {
      add_format_1(recording);
      return;
    }
    TrialFrames frames(*header_, scenery_, choice_);
    while (const std::optional<TickRecord> record = recording.next()) {
      add_tick(frames, *record, path);
    }
    keep(frames, "");
  }

  std::string html() {
    if (trials_.empty()) {
      throw InputError(
          fmt::format("the recordings hold no whole tick from tick {} on", choice_.first_tick));
    }
    page_.data["trials"] = trials_;
    return page_.html();
  }

 private:
  void start_page(const Recording& recording) {
    first_ = std::make_unique<Recording>(recording.path());
    header_ = recording.header();
    if (header_->format == 1) {
      header_ = header_of(*scenarios_.of(recording));
      header_->settings = recording.header()->settings;
    }
    const std::string script = prepare_drawer(recording);
    page_ = player_page(*header_, script, scenery_);
  }

  /// A run that a later release resumed has recordings with more keys, so those are resolved.
  bool same_scenario(const Recording& recording) {
    const RecordingHeader& own = *recording.header();
    if (own.format == first_->header()->format) {
      return identifying_keys(own.settings) == identifying_keys(header_->settings);
    }
    return identifying_keys(scenarios_.of(recording)->settings) ==
           identifying_keys(scenarios_.of(*first_)->settings);
  }

  /// Builds the scenery, and returns the script that draws it; nothing for a plain replay.
  std::string prepare_drawer(const Recording& recording) {
    try {
      const Drawer& drawer = registry_.domain(header_->settings.text("domain")).drawer;
      if (drawer.scenery) {
        scenery_ = drawer.scenery(scenarios_.of(recording)->settings);
      }
      return drawer.script;
    } catch (const InputError& error) {
      log("replay", fmt::format("the replay is drawn plainly: {}", error.what()));
      return "";
    }
  }

  /// Format 1 holds no percepts and no result. Today's rules supply them if they lead to the
  /// recorded states; otherwise the page shows what the file holds.
  void add_format_1(Recording& recording) {
    const std::string& path = recording.path();
    const std::shared_ptr<const Scenario> scenario = scenarios_.of(recording);
    try {
      TrialFrames frames(*header_, scenery_, choice_);
      play_back(*scenario, recording, [&](const TickRecord& record) { frames.add(record); });
      keep(frames, "");
    } catch (const Mismatch&) {
      TrialFrames frames(*header_, scenery_, choice_);
      Recording again(path);
      read_format_1(*scenario, again,
                    [&](const TickRecord& tick) { add_tick(frames, tick, path); });
      const bool earlier = again.header()->rules_version < scenario->domain.rules_version;
      keep(frames, fmt::format("This trial {}. Its file holds no observations, rewards or result. ",
                               earlier ? "was made under earlier rules" : "does not verify"));
    }
  }

  static void add_tick(TrialFrames& frames, const TickRecord& record, const std::string& path) {
    try {
      frames.add(record);
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}: {}", path, error.what()));
    }
  }

  void keep(TrialFrames& frames, const std::string& notice) {
    if (frames.empty()) {
      return;
    }
    trials_.push_back(frames.summary(notice));
    packed_bytes_ += page_.blobs.emplace_back(frames.packed()).size();
  }

  const Registry& registry_;
  RecordedScenarios scenarios_;
  const ReplayChoice& choice_;
  std::unique_ptr<Recording> first_;
  std::optional<RecordingHeader> header_;
  Scenery scenery_;
  Page page_;
  Value::List trials_;
  std::size_t packed_bytes_ = 0;
};

}  // namespace

std::string replay_page(const Registry& registry, const std::string& path,
                        const ReplayChoice& choice) {
  const std::vector<std::string> recordings = find_recordings(path, choice.trials);
  PageBuilder builder(registry, choice);
  for (std::size_t next = 0; next < recordings.size(); ++next) {
    if (choice.trials.empty() && builder.is_full()) {
      log("replay",
          fmt::format("the page holds the first {} of {} recordings; --trial N picks others", next,
                      recordings.size()));
      break;
    }
    builder.add(recordings[next]);
  }
  return builder.html();
}

}  // namespace muster
