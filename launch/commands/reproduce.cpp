#include "launch/commands/reproduce.h"

#include "experiment/reproduce/reproduce.h"
#include "launch/commands/summary.h"
#include "launch/runner.h"
#include "launch/workers.h"
#include "model/scenario/scenario_file.h"
#include "results/storage/csv.h"
#include "results/text/findings.h"
#include "results/text/text.h"

namespace muster {
namespace {

std::string list_text(const Named<std::string>& titles) {
  std::vector<TextRow> rows;
  for (const auto& [name, title] : titles) {
    rows.push_back({name, title});
  }
  return text_table(rows);
}

ExitCode run_reproduce(const Registry& registry, const Arguments& arguments) {
  const auto [names, overrides] = names_and_overrides(arguments.texts("names"));
  if (arguments.has("--list")) {
    for (const char* option : {"--quick", "--out", "--resume", "--mode", "--lanes", "--threads"}) {
      arguments.warn_unless(false, option, "a run, and --list only lists");
    }
    Named<std::string> titles;
    for (const std::string& scenario : choose_experiments(names)) {
      const Settings written = read_scenario(scenario);
      titles.emplace_back(experiment_name(scenario),
                          written.has("name") ? plain_text(written.at("name")) : "");
    }
    return print_summary(arguments, titles, list_text);
  }
  const ReproductionSummary summary = reproduce(registry, make_workers(arguments),
                                                {.names = names,
                                                 .overrides = overrides,
                                                 .quick = arguments.has("--quick"),
                                                 .folder = out_folder(arguments, {"--resume"}),
                                                 .resume = arguments.has("--resume")});
  return print_summary(arguments, summary, findings_text);
}

}  // namespace

Command reproduce_command() {
  std::vector<Option> options =
      scenario_options({{{.name = "--quick", .help = "Run a tenth of the trials"},
                         {.name = "--list", .help = "List the experiments, and run none"}},
                        results_options(),
                        runner_options()});
  options.erase(options.begin());
  options[0] = {.name = "names",
                .value = "NAME",
                .help =
                    "Experiments, the first words of their names, or files (all built-in ones); "
                    "and any KEY=VALUE changes to them",
                .repeated = true};
  return {"reproduce", "Run the papers' experiments, and judge their claims", options,
          run_reproduce};
}

}  // namespace muster
