#include "launch/job_array.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <filesystem>
#include <sstream>

#include "base/error.h"
#include "base/files.h"
#include "base/log.h"
#include "launch/processes/own_program.h"
#include "results/storage/folder.h"

namespace muster {
namespace {

namespace fs = std::filesystem;

// Commands reach the scripts as arguments, so no shell ever reads a user's words.
// Slurm requeues a task that it pre-empts, but not one that runs out of time. So on the warning
// signal the script asks for that, unless this attempt has finished no trial.
constexpr const char* kShardScript = R"script(#!/bin/sh
shards=$1 journal=$2/journal/shard-$SLURM_ARRAY_TASK_ID.bin
shift 2
stored() { [ -e "$journal" ] && tail -n +2 "$journal" | wc -c || echo 0; }
before=$(stored)
trap 'warned=1; [ "$(stored)" -le "$before" ] || scontrol requeue "${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID"' USR1
"$@" --shard "$SLURM_ARRAY_TASK_ID/$shards" &
shard=$!
while warned=; wait "$shard"; code=$?; [ "$warned" ]; do :; done
exit "$code"
)script";
constexpr const char* kMergeScript = R"(#!/bin/sh
exec "$@"
)";

/// The user's `--sbatch` options, with those taken out that would upset the merge.
struct UserOptions {
  Words for_both;
  std::string throttle;  ///< "%4" lets four tasks run at once.

  UserOptions(const Words& words, std::size_t shards) {
    for (auto word = words.begin(); word != words.end(); ++word) {
      if ((*word == "--array" || *word == "-a") && word + 1 != words.end()) {
        read_array(*++word, shards);
      } else if (word->starts_with("--array=")) {
        read_array(word->substr(word->find('=') + 1), shards);
      } else if (word->starts_with("-a")) {
        read_array(word->substr(2), shards);
      } else if (*word != "--quiet" && *word != "-Q") {  // It would hide the job's number.
        for_both.push_back(*word);
      }
    }
  }

  void read_array(const std::string& value, std::size_t shards) {
    const std::string tasks = value.substr(0, value.find('%'));
    if (!tasks.empty() && tasks != fmt::format("1-{}", shards)) {
      throw InputError(
          fmt::format("--sbatch: the array's tasks are the shards 1-{}, not {}; to "
                      "run at most 4 at once, write --sbatch=--array=%4",
                      shards, tasks));
    }
    throttle = value.substr(tasks.size());
  }
};

/// Returns the job's number.
std::string sbatch(const Words& words) {
  try {
    // That variable would make the merge an array.
    const std::string output =
        output_of(Words{"env", "-u", "SBATCH_ARRAY_INX", "sbatch", "--parsable"} + words);
    if (output.empty()) {
      throw std::runtime_error("sbatch named no job: an --sbatch option kept it from doing so");
    }
    return output.substr(0, output.find_first_of(";\n"));
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(fmt::format("{}; once that is put right, add --resume", error.what()));
  }
}

/// Two arrays would race for the same shards.
void refuse_if_queued(const std::string& script) {
  std::istringstream jobs(output_of({"squeue", "--me", "--noheader", "--format=%F %o"}));
  for (std::string job, command; jobs >> job && std::getline(jobs >> std::ws, command);) {
    if (command.starts_with(script)) {
      throw InputError(fmt::format(
          "job {0} is still queued or running for this folder; wait for it, or `scancel {0}`",
          job));
    }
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
  const UserOptions user(array.sbatch_options, plan.shards);
  const std::string folder = fs::canonical(array.folder);
  const std::string logs = folder + "/slurm";
  refuse_if_queued(logs + "/shard.sh");
  const std::vector<std::size_t> shards = unfinished_shards(folder, plan);
  fs::create_directory(logs);
  write_file(logs + "/shard.sh", kShardScript);
  write_file(logs + "/merge.sh", kMergeScript);

  // Later options win, so the user's come after the defaults and before what must hold.
  Value jobs = Value::Table{{"shards", Value::list_of(shards)}, {"array_job", Value()}};
  Words dependency;
  if (!shards.empty()) {
    const Words defaults{"--job-name=muster", log_option(logs, "shard-%a-%A.log"), "--requeue",
                         "--open-mode=append", "--signal=B:USR1@30"};
    const Words tasks{fmt::format("--array={}{}", fmt::join(shards, ","), user.throttle)};
    const Words script{logs + "/shard.sh", std::to_string(plan.shards), folder};
    const Words sweep{"sweep", folder + "/scenario.toml", "--out", folder, "--resume"};
    jobs["array_job"] = sbatch(defaults + user.for_both + tasks + script + own_program() + sweep +
                               array.sweep_options);
    // After a failed shard too: the merge then names it, where it would otherwise wait for ever.
    dependency = {"--dependency=afterany:" + jobs["array_job"].text()};
  }
  try {
    jobs["merge_job"] =
        sbatch(Words{"--job-name=muster-merge", log_option(logs, "merge-%j.log")} + user.for_both +
               dependency + Words{logs + "/merge.sh"} + own_program() + Words{"merge", folder});
  } catch (const std::runtime_error&) {
    if (!shards.empty()) {
      output_of({"scancel", jobs["array_job"].text()});
      log("muster", fmt::format("cancelled the array {}, as its merge could not be queued",
                                jobs["array_job"].text()));
    }
    throw;
  }
  return jobs;
}

}  // namespace muster
