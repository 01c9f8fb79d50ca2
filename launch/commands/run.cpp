#include "launch/commands/run.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "base/error.h"
#include "base/files.h"
#include "base/limits.h"
#include "base/log.h"
#include "base/stopwatch.h"
#include "experiment/other_release.h"
#include "launch/commands/summary.h"
#include "launch/runner.h"
#include "launch/workers.h"
#include "model/scenario/idle_keys.h"
#include "results/recordings/recorder.h"
#include "results/storage/fault_log.h"
#include "results/storage/run_results.h"
#include "results/text/progress.h"
#include "results/text/summary_text.h"

namespace muster {
namespace {

namespace fs = std::filesystem;

/// How far trials.csv may lag behind the journal.
constexpr double kFlushSeconds = 0.05;

ExitCode run(const Registry& registry, const Arguments& arguments) {
  Settings written = written_scenario(arguments);
  if (!written.take("sweep").entries().empty()) {
    log("muster", "`run` leaves out the scenario's [sweep] table; `muster sweep` runs it");
  }
  const Scenario scenario(registry, std::move(written));
  warn_of_idle_keys(registry, scenario);
  const Mode mode = choose_mode(arguments, scenario, Mode::kProcesses);
  warn_of_idle_options(arguments, scenario, mode);
  if (mode == Mode::kProcesses) {
    check_local_policies(arguments, scenario);
  }
  return run_and_report(registry, arguments, scenario, make_runner(arguments, mode));
}

/// The sink for `--save`, after the checks that would otherwise fail at the end of the trial.
std::function<void(const SavedPolicy&)> saver(const Arguments& arguments,
                                              const Scenario& scenario) {
  if (!arguments.has("--save")) {
    return {};
  }
  scenario.blank_saved_policy();
  const std::string path = arguments.text("--save");
  if (arguments.has("--out") && belongs_to_results(arguments.text("--out"), path)) {
    throw InputError(fmt::format("--save {}: the results in --out need that name", path));
  }
  if (fs::exists(path) && !fs::is_directory(path) && arguments.has("--resume")) {
    log("muster", fmt::format("--save {}: the file exists, and stays as it is", path));
    return {};
  }
  prepare_to_save(path);
  return [path](const SavedPolicy& saved) { write_new_file(path, encode(saved)); };
}

void warn_of_late_faults(const FaultPlan& plan, std::uint32_t longest_trial) {
  if (const std::uint32_t tick = plan.latest_start(); tick >= longest_trial) {
    log("muster", fmt::format("warning: the fault planned for tick {} never happened, since the "
                              "longest trial ended with tick {}",
                              tick, longest_trial - 1));
  }
}

/// Runs the trials that the results lack.
Effort run_missing(Job job, RunResults& results, const Runner& runner) {
  const TrialSet missing = results.missing();
  job.trials = missing;
  if (job.sinks.learned && !missing.contains(0)) {
    job.trials.add(0, 1);
  }
  if (job.trials.empty()) {
    return {};
  }
  const auto total = static_cast<double>(job.scenario.trials);
  const double earlier = total - static_cast<double>(job.trials.size());
  Progress progress("run", total, "trials", earlier);
  const Stopwatch stopwatch;
  double flushed = -kFlushSeconds;
  std::uint32_t longest = 0;
  job.sinks.trial = [&](const TrialResult& result) {
    if (missing.contains(result.trial)) {
      results.add(result);
    }
    longest = std::max(longest, result.steps);
  };
  job.sinks.progress = [&](double done) {
    progress.update(earlier + done);
    if (const double now = stopwatch.seconds(); now > flushed + kFlushSeconds) {
      results.flush();
      flushed = now;
    }
  };
  const RunNotes notes = runner(job);
  if (earlier == 0) {
    warn_of_late_faults(job.scenario.faults, longest);
  }
  return {stopwatch.seconds(), notes.retries};
}

}  // namespace

Command run_command() {
  return {"run", "Run a scenario's trials, with the world and each agent as a process",
          scenario_options({output_options(), runner_options(), placement_options()}), run};
}

std::vector<Option> output_options() {
  std::vector<Option> options = results_options();
  options.insert(
      options.end(),
      {{.name = "--record", .value = "N", .help = "Record the first N trials, for `muster replay`"},
       {.name = "--save", .value = "FILE", .help = "Save what the team of trial 0 learned"},
       {.name = "--pace", .value = "HZ", .help = "Run at most this many ticks a second"},
       {.name = "--watch", .help = "Show the first trial in a browser while it runs"},
       {.name = "--watch-port",
        .value = "PORT",
        .help = "Serve that page here, not at any free port"}});
  return options;
}

ExitCode run_and_report(const Registry& registry, const Arguments& arguments,
                        const Scenario& scenario, const Runner& runner) {
  const std::optional<std::string> out = out_folder(arguments, {"--resume", "--record"});
  Job job{.scenario = scenario,
          .record = arguments.count("--record", 0, 0, limits::kTrials),
          .pace_hz = arguments.positive("--pace", 0)};
  if (arguments.has("--watch")) {
    job.watch_port = arguments.count("--watch-port", 0, 1, UINT16_MAX);
  } else if (arguments.has("--watch-port")) {
    throw InputError("--watch-port needs --watch");
  }
  job.sinks.learned = saver(arguments, scenario);
  if (out) {
    job.sinks.fault = std::bind_front(note_fault, *out);
  }
  const bool resume = arguments.has("--resume");
  Plan plan = plan_run(scenario);
  if (resume) {
    plan = plan_for_folder(registry, make_workers(arguments), *out, std::move(plan));
  }
  RunResults results(scenario, std::move(plan), out, resume);
  Summary summary;
  try {
    std::optional<Recorder> recorder;
    if (job.record > 0) {
      recorder.emplace(scenario, *out);
      job.sinks.tick = [&](const TickRecord& record) { recorder->add(record); };
    }
    summary = results.finish(run_missing(job, results, runner));
  } catch (...) {
    results.give_up();
    throw;
  }
  return print_summary(arguments, summary, summary_text);
}

}  // namespace muster
