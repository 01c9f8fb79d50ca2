#include "launch/commands/tune.h"

#include "base/error.h"
#include "base/limits.h"
#include "experiment/tune.h"
#include "launch/commands/summary.h"
#include "launch/runner.h"
#include "launch/workers.h"
#include "model/scenario/scenario_file.h"

namespace muster {
namespace {

ExitCode run_tune(const Registry& registry, const Arguments& arguments) {
  const auto [keys, overrides] = names_and_overrides(arguments.texts("keys"));
  if (keys.empty()) {
    throw InputError("name at least one key to tune, without a value");
  }
  TuneOptions options{.keys = keys};
  options.step = arguments.positive("--step", options.step);
  options.rounds = arguments.count("--rounds", options.rounds, 1, 1'000'000);
  options.halvings = arguments.count("--halvings", options.halvings, 0, 20);
  options.check_trials = arguments.count("--fresh-trials", 0, 2, limits::kTrials);
  if (arguments.has("--maximize") && arguments.has("--minimize")) {
    throw InputError("give either --maximize or --minimize");
  }
  options.maximize = arguments.has("--maximize");
  if (options.maximize || arguments.has("--minimize")) {
    options.column = arguments.text(options.maximize ? "--maximize" : "--minimize");
  }
  const TuningSummary summary = tune(registry, make_workers(arguments),
                                     read_scenario(arguments.text("scenario"), overrides), options);
  return print_summary(arguments, summary, tuning_text);
}

}  // namespace

Command tune_command() {
  std::vector<Option> options = scenario_options(
      {{json_option(),
        {.name = "--step", .value = "SHARE", .help = "The first step, as a share of a value (0.1)"},
        {.name = "--rounds",
         .value = "N",
         .help = "Most rounds over the keys at the first step; each halving doubles them (5)"},
        {.name = "--halvings", .value = "N", .help = "How often the step is halved (5)"},
        {.name = "--fresh-trials",
         .value = "N",
         .help = "Trials that measure the gain (as many as the scenario's)"},
        {.name = "--maximize",
         .value = "COLUMN",
         .help = "Raise this column, such as log.NAME, in place of the metric"},
        {.name = "--minimize",
         .value = "COLUMN",
         .help = "Lower this column, in place of the metric"}},
       runner_options()});
  options[1] = {.name = "keys",
                .value = "KEY",
                .help = "The numeric keys to tune, and any KEY=VALUE changes to the scenario",
                .required = true,
                .repeated = true};
  return {"tune", "Tune numeric keys by step-halving descent, and test the gain on fresh seeds",
          options, run_tune};
}

}  // namespace muster
