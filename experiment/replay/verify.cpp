#include "experiment/replay/verify.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <filesystem>

#include "base/error.h"
#include "base/machine.h"
#include "experiment/replay/mail_audit.h"
#include "experiment/replay/playback.h"
#include "results/storage/reader.h"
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

Value summarize(const std::vector<Finding>& findings) {
  Value::List failures;
  Value::List cut_short;
  std::uint64_t ticks = 0;
  std::uint64_t deliveries = 0;
  std::size_t degraded = 0;
  std::size_t rows = 0;
  for (const auto& [file, playback, failure, has_row, earlier_rules, external] : findings) {
    if (!failure.empty()) {
      failures.emplace_back(Value::Table{{"file", file},
                                         {"problem", earlier_rules + failure},
                                         {"earlier_rules", !earlier_rules.empty()}});
      continue;
    }
    if (!playback.result) {
      cut_short.emplace_back(Value::Table{{"file", file}, {"ticks", playback.ticks}});
    }
    ticks += playback.ticks;
    deliveries += playback.deliveries;
    degraded += playback.result && playback.result->degraded ? 1 : 0;
    rows += has_row ? 1 : 0;
  }
  return Value::Table{{"ok", failures.empty() && ticks > 0},
                      {"recordings", findings.size()},
                      {"verified", findings.size() - failures.size()},
                      {"ticks", ticks},
                      {"deliveries", deliveries},
                      {"degraded", degraded},
                      {"rows", rows},
                      {"radio_and_faults_only", std::ranges::any_of(findings, &Finding::external)},
                      {"cut_short", cut_short},
                      {"failures", failures}};
}

}  // namespace

Value verify_recordings(const Registry& registry, const std::string& path,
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

std::string verification_text(const Value& summary) {
  std::string text;
  for (const Value& failure : member(summary, "failures").list()) {
    text +=
        fmt::format("{}: {}\n", member(failure, "earlier_rules").flag() ? "NOT VERIFIED" : "FAILED",
                    member(failure, "problem").text());
  }
  for (const Value& cut : member(summary, "cut_short").list()) {
    text += fmt::format("{} was cut short after {}.\n", member(cut, "file").text(),
                        counted(count_of(cut, "ticks"), "tick"));
  }
  if (member(summary, "radio_and_faults_only").flag()) {
    text += "This checks only the radio and the faults, as a replay runs no code of the world.\n";
  }
  const std::size_t degraded = count_of(summary, "degraded");
  return text + fmt::format("Verified {} of {}{}: {}, {} delivered or dropped, {} of trials.csv.\n",
                            grouped(count_of(summary, "verified")),
                            counted(count_of(summary, "recordings"), "recording"),
                            degraded > 0 ? fmt::format(" ({} degraded)", grouped(degraded)) : "",
                            counted(count_of(summary, "ticks"), "tick"),
                            counted(count_of(summary, "deliveries"), "message"),
                            counted(count_of(summary, "rows"), "row"));
}

}  // namespace muster
