#include "experiment/other_release.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <map>

#include "base/log.h"
#include "experiment/sweep.h"
#include "model/scenario/scenario_file.h"
#include "results/storage/finished.h"
#include "results/storage/folder.h"

namespace muster {
namespace {

namespace fs = std::filesystem;

/// Of each cell, these many trials are run again, and its longest.
constexpr std::size_t kSampleTrials = 8;

using Sample = std::map<std::uint64_t, TrialResult>;

/// What a finished folder still knows of its plan.
Plan plan_of(const Summary& summary, const Plan& ours) {
  Plan plan = ours;
  plan.kind = summary.kind;
  plan.head = summary;
  plan.axes = summary.axes;
  plan.compare = summary.compare.value_or("");
  plan.earlier_identity = summary.identity;
  return plan;
}

/// Empty if the folder's scenario means today what ours does.
std::string scenario_change(const Registry& registry, const Sweep& stored, const Plan& theirs,
                            const Plan& ours) {
  if (theirs.kind != ours.kind) {
    return difference(theirs, ours);
  }
  if (theirs.axes != ours.axes || theirs.compare != ours.compare || theirs.claims != ours.claims ||
      stored.size() != ours.cells.size() || theirs.cells.size() != ours.cells.size()) {
    return "the swept keys, their values or what is compared differ";
  }
  for (std::size_t cell = 0; cell < stored.size(); ++cell) {
    const Scenario scenario(registry, stored.settings(cell));
    if (plan_cell(scenario).identity != ours.cells[cell].identity) {
      return cell == 0 ? first_changed_key(identifying_keys(scenario.settings), ours.settings)
                       : "the values of the swept keys differ";
    }
  }
  return {};
}

/// The longest trial is the likeliest to meet a fault, a limit or any other rule that has changed.
void add_samples(const Journal& journal, std::size_t cell, Sample& sample) {
  std::optional<TrialResult> longest;
  Journal::Cursor trials = journal.read(cell);
  while (std::optional<TrialResult> trial = trials.next()) {
    trial->curve = {};
    if (trial->degraded) {
      continue;
    }
    if (sample.size() < kSampleTrials) {
      sample.emplace(trial->trial, std::move(*trial));
    } else if (!longest || trial->steps > longest->steps) {
      longest = std::move(trial);
    }
  }
  if (longest) {
    sample.emplace(longest->trial, std::move(*longest));
  }
}

bool came_out_alike(const TrialResult& then, const TrialResult& now) {
  return then.digest == now.digest && then.finished == now.finished &&
         then.messages_sent == now.messages_sent && then.fates == now.fates &&
         std::ranges::mismatch(then.values, now.values).in1 == then.values.end();
}

void require_same_rules(const Registry& registry, const Workers& workers, const std::string& folder,
                        const Sweep& stored, const Plan& theirs) {
  std::vector<Sample> samples(theirs.cells.size());
  for (std::size_t shard = 1; shard <= std::max<std::size_t>(theirs.shards, 1); ++shard) {
    if (fs::exists(journal_path(folder, theirs, shard))) {
      const Journal journal = open_journal(folder, theirs, shard, Journal::Access::kPeek);
      for (std::size_t cell = 0; cell < samples.size(); ++cell) {
        add_samples(journal, cell, samples[cell]);
      }
    }
  }
  std::vector<CellJob> jobs;
  for (std::size_t cell = 0; cell < samples.size(); ++cell) {
    const auto make = [&, cell] { return Scenario(registry, stored.settings(cell)); };
    CellJob& job = jobs.emplace_back(CellJob{.name = describe_keys(theirs.cells[cell].keys),
                                             .demand = assess(workers, make()),
                                             .make_scenario = make});
    for (const auto& [trial, result] : samples[cell]) {
      job.trials.add(trial, trial + 1);
    }
  }
  const auto compare = [&](std::size_t cell, const TrialResult& now) {
    if (!came_out_alike(samples[cell].at(now.trial), now)) {
      throw InputError(fmt::format(
          "Muster {0} began {1} under other rules: trial {2} comes out differently now, and the "
          "two "
          "are never mixed. Finish it with Muster {0}, or start afresh in another folder",
          theirs.head.muster, folder, now.trial));
    }
  };
  run_cells(workers, jobs, {.trial = compare, .progress = [](double) {}});
}

}  // namespace

Plan plan_for_folder(const Registry& registry, const Workers& workers, const std::string& folder,
                     Plan ours) {
  const bool finished = fs::exists(folder + "/summary.json");
  if ((!finished && !fs::exists(plan_path(folder))) || !fs::exists(folder + "/scenario.toml")) {
    return ours;
  }
  const Plan theirs = finished ? plan_of(read_summary(folder), ours) : read_plan(plan_path(folder));
  if (theirs.head.muster == ours.head.muster) {
    return ours;
  }
  const Sweep stored(registry, read_scenario(folder + "/scenario.toml"));
  if (const std::string change = scenario_change(registry, stored, theirs, ours); !change.empty()) {
    throw InputError(fmt::format("{}, from Muster {}, belongs to another scenario: {}", folder,
                                 theirs.head.muster, change));
  }
  if (!finished) {
    require_same_rules(registry, workers, folder, stored, theirs);
    ours.keep_columns_of(theirs);
  }
  log("muster", finished ? fmt::format("Muster {} made {}", theirs.head.muster, folder)
                         : fmt::format("Muster {} began {}; a sample of its trials comes out the "
                                       "same now",
                                       theirs.head.muster, folder));
  ours.head.muster = theirs.head.muster;
  ours.earlier_identity = theirs.identity();
  return ours;
}

}  // namespace muster
