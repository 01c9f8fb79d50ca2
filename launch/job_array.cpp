#include "launch/job_array.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <filesystem>

#include "base/files.h"
#include "launch/processes/own_program.h"
#include "results/storage/folder.h"

namespace muster {
namespace {

namespace fs = std::filesystem;

// Commands reach the scripts as arguments, so no shell ever reads a user's words.
constexpr const char* kShardScript = R"(#!/bin/sh
shards=$1
shift
exec "$@" --shard "$SLURM_ARRAY_TASK_ID/$shards"
)";
constexpr const char* kMergeScript = R"(#!/bin/sh
exec "$@"
)";

/// Returns the job's number.
std::string sbatch(const Words& words) {
  try {
    const std::string output = output_of(Words{"sbatch", "--parsable"} + words);
    return output.substr(0, output.find(';'));
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(fmt::format("{}; once that is put right, add --resume", error.what()));
  }
}

/// Slurm reads a percent sign in a log's path as the start of a pattern.
std::string log_option(const std::string& folder, const char* pattern) {
  std::string option = "--output=";
  for (const char letter : folder) {
    option.append(letter == '%' ? 2 : 1, letter);
  }
  return option + '/' + pattern;
}

std::vector<std::size_t> unfinished_shards(const std::string& folder, const Plan& plan) {
  std::vector<std::size_t> shards;
  for (std::size_t shard = 1; shard <= plan.shards; ++shard) {
    if (!fs::exists(journal_path(folder, plan, shard)) ||
        trials_left(plan, shard, open_journal(folder, plan, shard, Journal::Access::kRead)) > 0) {
      shards.push_back(shard);
    }
  }
  return shards;
}

}  // namespace

Value submit(const JobArray& array, const Plan& plan) {
  const std::string folder = fs::absolute(array.folder);
  const std::vector<std::size_t> shards = unfinished_shards(folder, plan);
  const std::string logs = folder + "/slurm";
  fs::create_directory(logs);
  write_file(logs + "/shard.sh", kShardScript);
  write_file(logs + "/merge.sh", kMergeScript);

  // Later options win, so the user's come after the defaults and before what must hold.
  Value jobs = Value::Table{{"shards", Value::list_of(shards)}, {"array_job", Value()}};
  Words dependency;
  if (!shards.empty()) {
    const Words script{logs + "/shard.sh", std::to_string(plan.shards)};
    const Words sweep{"sweep", folder + "/scenario.toml", "--out", folder, "--resume"};
    jobs["array_job"] =
        sbatch(Words{"--job-name=muster", log_option(logs, "shard-%a-%A.log")} +
               array.sbatch_options + Words{fmt::format("--array={}", fmt::join(shards, ","))} +
               script + own_program() + sweep + array.sweep_options);
    // After a failed shard too: the merge then names it, where it would otherwise wait for ever.
    dependency = {"--dependency=afterany:" + jobs["array_job"].text()};
  }
  jobs["merge_job"] = sbatch(Words{"--job-name=muster-merge", log_option(logs, "merge-%j.log")} +
                             array.sbatch_options + dependency + Words{logs + "/merge.sh"} +
                             own_program() + Words{"merge", folder});
  return jobs;
}

}  // namespace muster
