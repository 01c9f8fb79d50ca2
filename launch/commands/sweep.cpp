#include "launch/commands/sweep.h"

#include <fmt/format.h>

#include <filesystem>

#include "base/error.h"
#include "base/limits.h"
#include "experiment/benchmark.h"
#include "experiment/checked_sweep.h"
#include "experiment/merge.h"
#include "launch/commands/summary.h"
#include "launch/job_array.h"
#include "launch/runner.h"
#include "launch/workers.h"
#include "model/scenario/scenario_file.h"
#include "results/text/summary_text.h"
#include "results/text/text.h"

namespace muster {
namespace {

/// Slurm's usual limit on an array. A merge also opens every shard at once.
constexpr std::size_t kMostShards = 1000;

struct Shard {
  std::size_t number = 0;  ///< 0 for all of them.
  std::size_t count = 0;   ///< 0 without shards.
};

Shard read_shard(const Arguments& arguments) {
  const bool slurm = arguments.has("--slurm");
  if (slurm != arguments.has("--shards") || (arguments.has("--sbatch") && !slurm)) {
    throw InputError("--slurm needs --shards N, and --shards and --sbatch need --slurm");
  }
  if (slurm && (arguments.has("--shard") || arguments.has("--threads"))) {
    throw InputError(
        "--slurm sets --shard and --threads itself; ask for cores with --sbatch=--cpus-per-task=N");
  }
  if (!arguments.has("--shard")) {
    return {0, arguments.count("--shards", 0, 1, kMostShards)};
  }
  const std::string text = arguments.text("--shard");
  const std::size_t slash = text.find('/');
  const Value number = parse_word(text.substr(0, slash));
  const Value count = slash == std::string::npos ? Value() : parse_word(text.substr(slash + 1));
  if (!number.is<std::int64_t>() || !count.is<std::int64_t>() || number.integer() < 1 ||
      number.integer() > count.integer() || count.number() > kMostShards) {
    throw InputError(fmt::format("--shard {}: must be I/N, with I from 1 to N and N at most {}",
                                 text, kMostShards));
  }
  return {static_cast<std::size_t>(number.integer()), static_cast<std::size_t>(count.integer())};
}

struct ListedCell {
  Value::Table keys;
  std::string setting;
  std::uint64_t trials = 0;
};
BOOST_DESCRIBE_STRUCT(ListedCell, (), (keys, setting, trials))

struct DryRun {
  std::vector<std::string> axes;
  std::vector<ListedCell> cells;
  std::uint64_t trials = 0;
};
BOOST_DESCRIBE_STRUCT(DryRun, (), (axes, cells, trials))

DryRun dry_run(const Plan& plan, Shard shard) {
  DryRun listed{.axes = plan.axes};
  for (const PlannedCell& cell : plan.cells) {
    const std::uint64_t trials =
        shard.number == 0 ? cell.trials : plan.share(listed.cells.size(), shard.number).size();
    listed.cells.push_back({cell.keys, cell.about.setting, trials});
    listed.trials += trials;
  }
  return listed;
}

std::string dry_run_text(const DryRun& listed) {
  std::vector<TextRow> rows{listed.axes};
  rows[0].insert(rows[0].end(), {"setting", "n"});
  for (const ListedCell& cell : listed.cells) {
    TextRow& row = rows.emplace_back(key_fields(cell.keys));
    row.insert(row.end(), {cell.setting, std::to_string(cell.trials)});
  }
  return fmt::format("{}\nChecked {} with {} in all. Nothing was run.\n", text_table(rows),
                     counted(listed.cells.size(), "cell"), counted(listed.trials, "trial"));
}

struct ShardDone {
  std::size_t shard = 0;
  std::size_t shards = 0;
  std::size_t degraded = 0;
};
BOOST_DESCRIBE_STRUCT(ShardDone, (), (shard, shards, degraded))

std::string shard_text(const ShardDone& done) {
  return fmt::format("Shard {} of {} is done. When all are, `muster merge` joins them.\n{}",
                     done.shard, done.shards,
                     done.degraded > 0 ? "Some of its trials are degraded.\n" : "");
}

struct Submitted {
  std::vector<std::size_t> shards;
  std::optional<std::string> array_job;
  std::string merge_job;
  std::string folder;
};
BOOST_DESCRIBE_STRUCT(Submitted, (), (shards, array_job, merge_job, folder))

std::string jobs_text(const Submitted& jobs) {
  return fmt::format("{} Job {} will merge them into {}; the logs go to its slurm/.\n",
                     jobs.array_job ? fmt::format("Job {} runs {}.", *jobs.array_job,
                                                  counted(jobs.shards.size(), "shard"))
                                    : "Every shard is done.",
                     jobs.merge_job, jobs.folder);
}

ExitCode submit_sweep(const Arguments& arguments, const CheckedSweep& sweep,
                      const std::string& out) {
  const bool resume = arguments.has("--resume");
  if (!resume && std::filesystem::exists(plan_path(out))) {
    throw InputError(out + " holds an unfinished sweep; add --resume to submit what it lacks");
  }
  const Folder folder(out, sweep.plan(), sweep.sweep().snapshot(), resume);
  if (folder.finished()) {
    return print_summary(arguments, *folder.finished(), summary_text);
  }
  JobArray array{.folder = out, .sbatch_options = arguments.texts("--sbatch")};
  for (const char* option : {"--mode", "--lanes", "--compare", "--record"}) {
    if (arguments.has(option)) {
      array.sweep_options.insert(array.sweep_options.end(), {option, arguments.text(option)});
    }
  }
  auto jobs = from_value<Submitted>(submit(array, sweep.plan()));
  jobs.folder = out;
  return print_summary(arguments, jobs, jobs_text);
}

ExitCode sweep(const Registry& registry, const Arguments& arguments) {
  const Shard shard = read_shard(arguments);
  const bool resume = arguments.has("--resume");
  const std::vector<std::string> words = arguments.texts("overrides");
  const std::vector<std::string> exclusions = arguments.texts("--exclude");
  Settings written = read_scenario(arguments.text("scenario"));
  note_benchmark_changes(written, words, exclusions);
  CheckedSweep sweep(registry, make_workers(arguments), Sweep(registry, written, words, exclusions),
                     arguments.text("--compare"));
  sweep.plan().shards = shard.count;
  sweep.record(arguments.count("--record", 0, 0, limits::kTrials));
  if (arguments.has("--dry-run")) {
    return print_summary(arguments, dry_run(sweep.plan(), shard), dry_run_text);
  }
  const std::optional<std::string> out =
      out_folder(arguments, {"--resume", "--record", "--shard", "--slurm"});
  if (resume || shard.count > 0) {
    sweep.go_on_with(*out);
  }
  if (arguments.has("--slurm")) {
    return submit_sweep(arguments, sweep, *out);
  }
  if (shard.count == 0) {
    return print_summary(arguments, sweep.run(out, resume, "sweep"), summary_text);
  }
  const std::size_t degraded = sweep.run_shard(*out, shard.number, resume);
  return print_summary(arguments, ShardDone{shard.number, shard.count, degraded}, shard_text);
}

ExitCode merge(const Registry& registry, const Arguments& arguments) {
  return print_summary(arguments,
                       merge_shards(registry, make_workers(arguments), arguments.texts("folders"),
                                    out_folder(arguments, {})),
                       summary_text);
}

}  // namespace

Command sweep_command() {
  const std::vector<Option> own{
      {.name = "--exclude",
       .value = "KEY=VALUE,...",
       .help = "Leave out the combinations that have all these values",
       .repeated = true},
      {.name = "--compare",
       .value = "KEY",
       .help = "The swept key whose values are compared in pairs; usually the policy"},
      {.name = "--record",
       .value = "N",
       .help = "Record each cell's first N trials, for `muster replay`"},
      {.name = "--dry-run", .help = "Check and list the combinations, and run nothing"},
      {.name = "--shard", .value = "I/N", .help = "Run part I of N, for `muster merge`"},
      {.name = "--slurm", .help = "Submit the shards as a Slurm job array, and queue the merge"},
      {.name = "--shards", .value = "N", .help = "The size of that array"},
      {.name = "--sbatch",
       .value = "OPTION",
       .help = "Pass one option on, as in --sbatch=--time=2:00:00",
       .repeated = true}};
  return {"sweep", "Run every combination of comma lists, such as agents=7,10,15 policy=a,b",
          scenario_options({results_options(), own, runner_options()}), sweep};
}

Command merge_command() {
  return {
      "merge",
      "Join the shards of a sweep",
      {{.name = "folders",
        .value = "DIR",
        .help = "The folders that hold the shards",
        .required = true,
        .repeated = true},
       {.name = "--out", .value = "DIR", .help = "Where the results go, if not into the one DIR"},
       json_option()},
      merge};
}

}  // namespace muster
