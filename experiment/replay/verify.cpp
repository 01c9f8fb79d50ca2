#include "experiment/replay/verify.h"

#include <fmt/format.h>

#include <atomic>
#include <cmath>
#include <filesystem>

#include "base/error.h"
#include "base/machine.h"
#include "experiment/replay/mail_audit.h"
#include "experiment/replay/playback.h"
#include "results/storage/trial_rows.h"
#include "results/text/progress.h"
#include "results/text/text.h"

namespace muster {
namespace {

struct Finding {
  std::string file;
  Playback playback;
  std::string failure;  ///< Names the file; empty if it verifies.
  bool has_row = false;
  std::string earlier_rules;  ///< Says so, if today's are not those that made it.
  bool external = false;      ///< Whether its world is a user's code, which is not run.
};

void examine(RecordedScenarios& scenarios, Finding& finding) {
  try {
    Recording recording(finding.file);
    if (const std::optional<RecordingHeader>& header = recording.header()) {
      const std::shared_ptr<const Scenario> scenario = scenarios.of(recording);
      if (const DomainSpec& domain = scenario->domain;
          header->rules_version < domain.rules_version) {
        finding.earlier_rules = fmt::format(
            "{} was made under earlier rules (version {} of {}; this release has {}). It still "
            "plays, but only the release that made it can verify it. Under today's rules: ",
            finding.file, header->rules_version, domain.name, domain.rules_version);
      }
      finding.external = scenario->rules.external;
      finding.playback = play_back(*scenario, recording);
    }
  } catch (const Mismatch& error) {
    finding.failure = error.what();
  } catch (const InputError& error) {
    finding.failure = error.what();
  }
  if (finding.playback.result) {
    finding.playback.result->curve = std::vector<float>();
  }
}

/// Spreadsheets save 15 digits.
bool agrees(const TrialRow& row, const TrialResult& result) {
  const double metric = result.values[0];
  return row.digest == to_hex(result.digest) && (row.status == "degraded") == result.degraded &&
         (!std::isfinite(metric) || std::abs(row.metric - metric) <= 1e-12 * std::abs(metric));
}

void compare_with_rows(const std::string& folder, std::vector<Finding>& findings) {
  std::set<std::uint64_t> whole;
  for (const Finding& finding : findings) {
    if (finding.playback.result) {
      whole.insert(finding.playback.trial);
    }
  }
  const std::map<std::uint64_t, TrialRow> rows = read_trial_rows(folder, whole);
  const bool finished = std::filesystem::exists(folder + "/summary.json") &&
                        std::filesystem::exists(folder + "/trials.csv");
  for (Finding& finding : findings) {
    const std::optional<TrialResult>& result = finding.playback.result;
    const auto row = rows.find(finding.playback.trial);
    finding.has_row = result && row != rows.end();
    if (result && finished && !finding.has_row) {
      finding.failure = fmt::format("{} has no readable row in trials.csv", finding.file);
    } else if (finding.has_row && !agrees(row->second, *result)) {
      finding.failure = fmt::format(
          "{} comes to {} with digest {}{}, where trials.csv has {} with digest {} ({})",
          finding.file, result->values[0], to_hex(result->digest),
          result->degraded ? " (degraded)" : "", row->second.metric, row->second.digest,
          row->second.status);
    }
  }
}

Verification summarize(const std::vector<Finding>& findings) {
  Verification summary{.recordings = findings.size()};
  for (const auto& [file, playback, failure, has_row, earlier_rules, external] : findings) {
    summary.radio_and_faults_only = summary.radio_and_faults_only || external;
    if (!failure.empty()) {
      summary.failures.push_back({file, earlier_rules + failure, !earlier_rules.empty()});
      continue;
    }
    if (!playback.result) {
      summary.cut_short.push_back({file, playback.ticks});
    }
    ++summary.verified;
    summary.ticks += playback.ticks;
    summary.deliveries += playback.deliveries;
    summary.degraded += playback.result && playback.result->degraded ? 1 : 0;
    summary.rows += has_row ? 1 : 0;
  }
  summary.ok = summary.failures.empty() && summary.ticks > 0;
  return summary;
}

}  // namespace

Verification verify_recordings(const Registry& registry, const std::string& path,
                               const std::vector<std::uint64_t>& trials, std::size_t threads) {
  std::vector<Finding> findings;
  for (const std::string& file : find_recordings(path, trials)) {
    findings.push_back({.file = file});
  }
  RecordedScenarios scenarios(registry);
  Progress progress("verify", static_cast<double>(findings.size()), "recordings");
  std::atomic<std::size_t> done = 0;
  parallel_for(findings.size(), threads, [&](std::size_t index) {
    examine(scenarios, findings[index]);
    progress.update(static_cast<double>(++done));
  });
  compare_with_rows(path, findings);
  return summarize(findings);
}

std::string verification_text(const Verification& summary) {
  std::string text;
  for (const FailedRecording& failure : summary.failures) {
    text +=
        fmt::format("{}: {}\n", failure.earlier_rules ? "NOT VERIFIED" : "FAILED", failure.problem);
  }
  for (const ShortRecording& cut : summary.cut_short) {
    text += fmt::format("{} was cut short after {}.\n", cut.file, counted(cut.ticks, "tick"));
  }
  if (summary.radio_and_faults_only) {
    text += "This checks only the radio and the faults, as a replay runs no code of the world.\n";
  }
  const std::size_t degraded = summary.degraded;
  return text + fmt::format("Verified {} of {}{}: {}, {} delivered or dropped, {} of trials.csv.\n",
                            grouped(summary.verified), counted(summary.recordings, "recording"),
                            degraded > 0 ? fmt::format(" ({} degraded)", grouped(degraded)) : "",
                            counted(summary.ticks, "tick"), counted(summary.deliveries, "message"),
                            counted(summary.rows, "row"));
}

}  // namespace muster
