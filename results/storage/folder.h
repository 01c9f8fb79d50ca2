#pragma once

#include <optional>
#include <string>

#include "results/storage/journal.h"
#include "results/storage/plan.h"
#include "results/storage/snapshot.h"

namespace muster {

/// The folder that `--out` names. While unfinished it has journal/, with the plan and a journal
/// for each shard; once finished it has summary.json instead.
class Folder {
 public:
  /// Claims the folder for the plan. Shards of one plan may share it. Throws InputError if it holds
  /// other results, or these and `resume` is false, or is damaged.
  Folder(std::string path, const Plan& plan, const Snapshot& snapshot, bool resume);

  const std::string& path() const { return path_; }
  /// The summary, if an earlier command has finished the folder.
  const std::optional<Summary>& finished() const { return finished_; }

  /// Call it while an error passes. A new folder without trials is emptied, so that the corrected
  /// command can use it; otherwise the user learns how to go on.
  void give_up(const Journal& journal) const;

 private:
  void refuse_foreign_files() const;

  std::string path_;
  std::optional<Summary> finished_;
  bool is_new_ = false;
};

/// Whether `path` is, or lies in, something that the results in `folder` will consist of.
bool belongs_to_results(const std::string& folder, const std::string& path);

std::string plan_path(const std::string& folder);
std::string journal_path(const std::string& folder, const Plan& plan, std::size_t shard);
/// A plan without shards has shard 1 alone.
Journal open_journal(const std::string& folder, const Plan& plan, std::size_t shard,
                     Journal::Access access);
/// How many of the shard's trials its journal lacks.
std::uint64_t trials_left(const Plan& plan, std::size_t shard, const Journal& journal);

/// Writes summary.json, which marks the folder as finished, and removes the journals.
void finish_folder(const std::string& folder, const Summary& summary);

}  // namespace muster
