#include "launch/job_array.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>

#include <array>
#include <cstring>
#include <filesystem>

#include "model/error.h"
#include "model/files.h"
#include "results/folder.h"

namespace muster {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

// Commands reach the scripts as arguments, so no shell ever reads a user's words.
constexpr const char* kShardScript = R"(#!/bin/sh
shards=$1
shift
exec "$@" --shard "$SLURM_ARRAY_TASK_ID/$shards" --threads "${SLURM_CPUS_PER_TASK:-$SLURM_CPUS_ON_NODE}"
)";
constexpr const char* kMergeScript = R"(#!/bin/sh
exec "$@"
)";

/// The standard output of a command that must succeed. Its standard error is ours.
std::string output_of(Words command) {
  std::vector<char*> argv;
  for (std::string& word : command) {
    argv.push_back(word.data());
  }
  argv.push_back(nullptr);
  std::array<int, 2> ends{-1, -1};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot make a pipe");
  }
  const Descriptor reader(ends[0]);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  pid_t child = 0;
  const int error = posix_spawnp(&child, argv[0], &actions, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  if (error != 0) {
    throw InputError(fmt::format("cannot run {}: {}", command[0], std::strerror(error)));
  }
  std::string output;
  std::array<char, 256> block{};
  for (ssize_t got = 0; (got = read(reader.get(), block.data(), block.size())) > 0;) {
    output.append(block.data(), got);
  }
  if (int status = 0; waitpid(child, &status, 0) != child || status != 0) {
    throw std::runtime_error(command[0] + " refused the job; correct that, and add --resume");
  }
  return output;
}

/// Returns the job's number. Later options win, so the user's come after the defaults.
std::string sbatch(const std::vector<Words>& parts) {
  Words command{"sbatch", "--parsable"};
  for (const Words& part : parts) {
    command.insert(command.end(), part.begin(), part.end());
  }
  const std::string output = output_of(command);
  return output.substr(0, output.find_first_of(";\n"));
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
  const std::string program = fs::read_symlink("/proc/self/exe");
  const std::string folder = fs::absolute(array.folder);
  const std::vector<std::size_t> shards = unfinished_shards(folder, plan);
  const std::string logs = folder + "/slurm";
  fs::create_directory(logs);
  write_file(logs + "/shard.sh", kShardScript);
  write_file(logs + "/merge.sh", kMergeScript);

  Value jobs = Value::Table{{"shards", Value::list_of(shards)}, {"array_job", Value()}};
  Words dependency;
  if (!shards.empty()) {
    jobs["array_job"] = sbatch({{"--job-name=muster", log_option(logs, "shard-%a-%A.log")},
                                array.sbatch_options,
                                {fmt::format("--array={}", fmt::join(shards, ",")),
                                 logs + "/shard.sh", std::to_string(plan.shards), program, "sweep",
                                 folder + "/scenario.toml", "--out", folder, "--resume"},
                                array.sweep_options});
    // After a failed shard too: the merge then names it, where it would otherwise wait for ever.
    dependency = {"--dependency=afterany:" + jobs["array_job"].text()};
  }
  jobs["merge_job"] = sbatch({{"--job-name=muster-merge", log_option(logs, "merge-%j.log")},
                              array.sbatch_options,
                              dependency,
                              {logs + "/merge.sh", program, "merge", folder}});
  return jobs;
}

}  // namespace muster
