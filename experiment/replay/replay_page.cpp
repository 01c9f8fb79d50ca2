#include "experiment/replay/replay_page.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/error.h"
#include "base/log.h"
#include "experiment/replay/frame.h"
#include "viewer/blob.h"
#include "viewer/page.h"

namespace muster {
namespace {

constexpr std::size_t kUsualTrials = 20;
constexpr std::size_t kUsualPackedBytes = std::size_t{8} << 20;

Value describe(const Scenario& scenario) {
  Value::Table settings;
  for (const auto& [key, entry] : scenario.settings.entries()) {
    settings.emplace_back(key, entry.value);
  }
  return Value::Table{{"settings", settings},
                      {"setting", scenario.rules.setting},
                      {"noun", scenario.domain.agent_noun},
                      {"coordinator", scenario.central.has_value()},
                      {"metric", scenario.domain.columns[0]},
                      {"curveLabel", scenario.domain.curve_label},
                      {"curveStride", scenario.rules.curve_stride},
                      {"actionSize", scenario.rules.action_size}};
}

Value describe(const std::optional<TrialResult>& result) {
  if (!result) {
    return {};
  }
  return Value::Table{{"value", result->values[0]},
                      {"finished", result->finished},
                      {"degraded", result->degraded},
                      {"digest", to_hex(result->digest)},
                      {"curve", Value::List(result->curve.begin(), result->curve.end())}};
}

class Studio {
 public:
  Studio(const Registry& registry, const ReplayChoice& choice)
      : scenarios_(registry), choice_(choice) {}

  bool is_full() const {
    return trials_.size() >= kUsualTrials || packed_bytes_ >= kUsualPackedBytes;
  }

  void add(const std::string& path) {
    Recording recording(path);
    if (!recording.settings()) {
      return;
    }
    const std::shared_ptr<const Scenario> scenario = scenarios_.of(recording);
    if (scenario_ && scenario != scenario_) {
      throw InputError(
          fmt::format("{} is of another scenario than the recordings before it", path));
    }
    scenario_ = scenario;
    toml_ = recording.settings()->to_toml();
    shoot(recording);
  }

  std::string html() {
    if (trials_.empty()) {
      throw InputError(
          fmt::format("the recordings hold no whole tick from tick {} on", choice_.first_tick));
    }
    page_.parts = {"common", "replay", scenario_->domain.name};
    page_.data = describe(*scenario_);
    page_.data["toml"] = toml_;
    page_.data["trials"] = trials_;
    if (const auto& scenery = scenario_->domain.drawer.scenery) {
      page_.data["scenery"] = scenery(scenario_->settings).fixed;
    }
    return page_.html();
  }

 private:
  void shoot(Recording& recording) {
    Blob film;
    std::uint32_t end = choice_.first_tick;
    TickRecord closing;
    const Playback playback = play_back(*scenario_, recording, [&](const TickRecord& record) {
      if (record.tick == end && film.unpacked_bytes() < choice_.bytes_per_trial) {
        film.add(encode_frame(*scenario_, record));
        ++end;
        closing = {.state = record.end ? record.end->state : record.state,
                   .positions = record.end ? record.end->positions : record.positions,
                   .links = record.links};
      }
    });
    if (end == playback.ticks) {
      film.add(encode_frame(*scenario_, closing));
      ++end;
    }
    if (playback.ticks <= choice_.first_tick) {
      return;
    }
    if (end <= playback.ticks) {
      log("replay", fmt::format("trial {} is too large for one page, which ends at tick {} of {}; "
                                "--from {} shows what follows",
                                playback.trial, end - 1, playback.ticks, end));
    }
    page_.blobs.push_back(film.finish());
    packed_bytes_ += page_.blobs.back().size();
    trials_.emplace_back(Value::Table{{"trial", playback.trial},
                                      {"firstTick", choice_.first_tick},
                                      {"ticks", playback.ticks},
                                      {"result", describe(playback.result)}});
  }

  RecordedScenarios scenarios_;
  const ReplayChoice& choice_;
  std::shared_ptr<const Scenario> scenario_;
  std::string toml_;
  Page page_;
  Value::List trials_;
  std::size_t packed_bytes_ = 0;
};

}  // namespace

std::string replay_page(const Registry& registry, const std::string& path,
                        const ReplayChoice& choice) {
  const std::vector<std::string> recordings = find_recordings(path, choice.trials);
  Studio studio(registry, choice);
  for (std::size_t next = 0; next < recordings.size(); ++next) {
    if (choice.trials.empty() && studio.is_full()) {
      log("replay",
          fmt::format("the page holds the first {} of {} recordings; --trial N picks others", next,
                      recordings.size()));
      break;
    }
    studio.add(recordings[next]);
  }
  return studio.html();
}

}  // namespace muster
