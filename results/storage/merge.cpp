#include "results/storage/merge.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <filesystem>

#include "base/error.h"
#include "results/statistics/sweep_summary.h"
#include "results/storage/cell_folder.h"
#include "results/storage/folder.h"
#include "results/storage/reader.h"
#include "results/text/text.h"

namespace muster {
namespace {

namespace fs = std::filesystem;

Plan plan_of_shards(const std::string& folder) {
  if (fs::exists(plan_path(folder))) {
    if (Plan plan = read_plan(plan_path(folder)); plan.shards > 0) {
      return plan;
    }
    throw InputError(folder + " was not run in shards; add --resume to its command to finish it");
  }
  throw InputError(folder + " holds no shards; `muster sweep --shard I/N --out DIR` makes them");
}

Plan common_plan(const std::vector<std::string>& folders) {
  Plan plan = plan_of_shards(folders.front());
  for (const std::string& folder : std::span(folders).subspan(1)) {
    if (const std::string change = difference(plan_of_shards(folder), plan); !change.empty()) {
      throw InputError(fmt::format("{} (there) belongs to another sweep than {} (here): {}", folder,
                                   folders.front(), change));
    }
  }
  return plan;
}

void open_shards(const std::vector<std::string>& folders, Ledger& ledger) {
  const Plan& plan = ledger.plan();
  std::vector<std::string> faults;
  for (std::size_t shard = 1; shard <= plan.shards; ++shard) {
    std::vector<std::string> holders = folders;
    std::erase_if(holders, [&](const std::string& folder) {
      return !fs::exists(journal_path(folder, plan, shard));
    });
    const std::string name = fmt::format("shard {}/{}", shard, plan.shards);
    if (holders.empty()) {
      faults.push_back(name + " is missing");
    } else if (holders.size() > 1) {
      faults.push_back(fmt::format("{} is doubled, in {}", name, fmt::join(holders, " and ")));
    } else {
      const Journal& journal =
          ledger.add(open_journal(holders.front(), plan, shard, Journal::Access::kRead));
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

void gather_recordings(const std::vector<std::string>& folders, const std::string& target) {
  for (const std::string& folder : folders) {
    if (fs::exists(cells_folder(folder)) && !fs::equivalent(folder, target)) {
      fs::copy(cells_folder(folder), cells_folder(target),
               fs::copy_options::recursive | fs::copy_options::overwrite_existing);
    }
  }
}

}  // namespace

Value merge_shards(const std::vector<std::string>& folders, const std::optional<std::string>& out) {
  if (!out && folders.size() > 1) {
    throw InputError("shards from several folders need --out DIR");
  }
  const std::string target = out.value_or(folders.front());
  if (!out && fs::exists(target + "/summary.json")) {
    Value summary = read_summary(target);
    if (member(summary, "kind") == "sweep") {
      return summary;
    }
  }
  const Plan plan = common_plan(folders);
  Ledger ledger(plan);
  open_shards(folders, ledger);
  const Folder folder(target, plan, Snapshot::read(folders.front()), false);
  gather_recordings(folders, target);
  Value summary = summarize_sweep(ledger, target, 0);
  finish_folder(target, summary);
  return summary;
}

}  // namespace muster
