#include "launch/commands/run.h"

#include <fmt/core.h>

#include <chrono>
#include <cmath>

#include "launch/runner.h"
#include "model/files.h"

namespace muster {
namespace {

ExitCode run(const Registry& registry, const Arguments& arguments) {
  const Scenario scenario(registry, written_scenario(arguments));
  const Mode mode = choose_mode(arguments, scenario, Mode::kProcesses);
  return run_and_report(arguments, scenario, make_runner(registry, arguments, mode));
}

}  // namespace

Command run_command() {
  return {"run", "Run a scenario's trials, with the world and each agent as a process",
          scenario_options({output_options(), runner_options(), placement_options()}), run};
}

std::vector<Option> output_options() {
  return {{.name = "--json", .help = "Print the summary as one JSON object"},
          {.name = "--save", .value = "FILE", .help = "Save what the team of trial 0 learned"},
          {.name = "--pace", .value = "HZ", .help = "Run at most this many ticks a second"}};
}

ExitCode run_and_report(const Arguments& arguments, const Scenario& scenario,
                        const Runner& runner) {
  std::vector<TrialResult> results(scenario.trials);
  Job job{.scenario = scenario,
          .trials = TrialSet(0, scenario.trials),
          .sinks = {.trial = [&](const TrialResult& result) { results[result.trial] = result; }},
          .pace_hz = arguments.positive("--pace", 0)};
  if (arguments.has("--save")) {
    job.sinks.learned = [&](const SavedPolicy& saved) {
      write_file(arguments.text("--save"), encode(saved));
    };
  }
  const auto start = std::chrono::steady_clock::now();
  const RunNotes notes = runner(job);
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
  Digest digest;
  double sum = 0;
  double squares = 0;
  std::uint64_t agent_steps = 0;
  for (const TrialResult& result : results) {
    digest.add(result.digest);
    sum += result.values[0];
    squares += result.values[0] * result.values[0];
    agent_steps += result.steps * scenario.agents;
  }
  const auto count = static_cast<double>(results.size());
  const double mean = sum / count;
  const double margin = 1.96 * std::sqrt((squares / count - mean * mean) / (count - 1));
  fmt::print("{}\n", to_json(Value::Table{{"trials", results.size()},
                                          {"metric", scenario.domain.columns[0]},
                                          {"mean", mean},
                                          {"ci95", Value::List{mean - margin, mean + margin}},
                                          {"digest", to_hex(digest.value())},
                                          {"agent_steps", agent_steps},
                                          {"retries", notes.retries},
                                          {"seconds", elapsed.count()}}));
  return kExitDone;
}

}  // namespace muster
