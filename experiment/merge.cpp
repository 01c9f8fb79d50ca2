#include "experiment/merge.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>

#include "base/error.h"
#include "experiment/checked_sweep.h"
#include "experiment/other_release.h"
#include "model/scenario/scenario_file.h"
#include "results/statistics/sweep_summary.h"
#include "results/storage/cell_folder.h"
#include "results/storage/fault_log.h"
#include "results/storage/finished.h"
#include "results/storage/folder.h"
#include "results/text/text.h"

namespace muster {
namespace {

namespace fs = std::filesystem;

struct Source {
  std::string folder;
  std::string release;
  std::string identity;  ///< As its journals state it.
};

Plan plan_of_shards(const std::string& folder) {
  if (fs::exists(plan_path(folder))) {
    if (Plan plan = read_plan(plan_path(folder)); plan.shards > 0) {
      return plan;
    }
    throw InputError(folder + " was not run in shards; add --resume to its command to finish it");
  }
  throw InputError(folder + " holds no shards; `muster sweep --shard I/N --out DIR` makes them");
}

void require_same_sweep(const std::string& folder, const Plan& here, const std::string& first) {
  if (const std::string change = difference(plan_of_shards(folder), here); !change.empty()) {
    throw InputError(fmt::format("{} (there) belongs to another sweep than {} (here): {}", folder,
                                 first, change));
  }
}

/// Shards of several releases go together if each agrees with this release. The result has the
/// first one's identity, and the columns that all have.
Plan plan_across_releases(const Registry& registry, const Workers& workers,
                          const std::vector<Source>& sources) {
  const std::string& first = sources.front().folder;
  Plan merged = plan_of_shards(first);
  Plan today =
      CheckedSweep(registry, workers, Sweep(registry, read_scenario(first + "/scenario.toml")),
                   merged.compare)
          .plan();
  today.shards = merged.shards;
  for (const Source& source : sources) {
    const Plan agreed = plan_for_folder(registry, workers, source.folder, today);
    require_same_sweep(source.folder, agreed, first);
    merged.keep_columns_of(agreed);
  }
  return merged;
}

Plan common_plan(const Registry& registry, const Workers& workers,
                 const std::vector<Source>& sources) {
  const Source& first = sources.front();
  if (std::ranges::any_of(sources, [&](const Source& s) { return s.release != first.release; })) {
    return plan_across_releases(registry, workers, sources);
  }
  Plan plan = plan_of_shards(first.folder);
  for (const Source& source : std::span(sources).subspan(1)) {
    require_same_sweep(source.folder, plan, first.folder);
  }
  return plan;
}

void open_shards(const std::vector<Source>& sources, StoredTrials& stored) {
  const Plan& plan = stored.plan();
  std::vector<std::string> faults;
  for (std::size_t shard = 1; shard <= plan.shards; ++shard) {
    std::vector<std::string> holders;
    const Source* holder = nullptr;
    for (const Source& source : sources) {
      if (fs::exists(journal_path(source.folder, plan, shard))) {
        holders.push_back(source.folder);
        holder = &source;
      }
    }
    const std::string name = fmt::format("shard {}/{}", shard, plan.shards);
    if (holder == nullptr) {
      faults.push_back(name + " is missing");
    } else if (holders.size() > 1) {
      faults.push_back(fmt::format("{} is doubled, in {}", name, fmt::join(holders, " and ")));
    } else {
      const Plan title{.shards = plan.shards, .earlier_identity = holder->identity};
      const Journal& journal =
          stored.add(open_journal(holder->folder, title, shard, Journal::Access::kRead));
      if (const std::uint64_t left = trials_left(plan, shard, journal); left > 0) {
        faults.push_back(fmt::format("{} is unfinished: it lacks {}, which --resume will run", name,
                                     counted(left, "trial")));
      }
    }
  }
  if (!faults.empty()) {
    throw InputError(fmt::format("cannot merge:\n  {}", fmt::join(faults, "\n  ")));
  }
}

void gather_files(const std::string& folder, const std::string& target) {
  if (fs::equivalent(folder, target)) {
    return;
  }
  if (fs::exists(cells_folder(folder))) {
    fs::copy(cells_folder(folder), cells_folder(target),
             fs::copy_options::recursive | fs::copy_options::overwrite_existing);
  }
  gather_faults(folder, target);
}

}  // namespace

Summary merge_shards(const Registry& registry, const Workers& workers,
                     const std::vector<std::string>& folders,
                     const std::optional<std::string>& out) {
  if (!out && folders.size() > 1) {
    throw InputError("shards from several folders need --out DIR");
  }
  const std::string target = out.value_or(folders.front());
  if (!out && fs::exists(target + "/summary.json")) {
    if (Summary summary = read_summary(target); summary.kind == "sweep") {
      check_finished(target, summary);
      return summary;
    }
  }
  std::vector<Source> sources;
  for (const std::string& folder : folders) {
    const Plan plan = plan_of_shards(folder);
    // A target that holds shards itself keeps its identity, and so comes first.
    const bool is_target = fs::exists(target) && fs::equivalent(folder, target);
    sources.insert(is_target ? sources.begin() : sources.end(),
                   {folder, plan.head.muster, plan.identity()});
  }
  const Plan plan = common_plan(registry, workers, sources);
  StoredTrials stored(plan);
  open_shards(sources, stored);
  const Folder claimed(target, plan, Snapshot::read(sources.front().folder), false);
  for (const Source& source : sources) {
    gather_files(source.folder, target);
  }
  Summary summary = summarize_sweep(stored, target, 0);
  finish_folder(target, summary);
  return summary;
}

}  // namespace muster
