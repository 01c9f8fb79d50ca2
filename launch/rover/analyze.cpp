#include "launch/rover/analyze.h"

#include <fmt/format.h>

#include <cmath>

#include "base/log.h"
#include "launch/rover/analysis.h"
#include "launch/runner.h"
#include "model/scenario/idle_keys.h"
#include "results/text/progress.h"
#include "results/text/text.h"

namespace muster::rover {
namespace {

struct Measure {
  std::string member;
  std::string meaning;
};

TextRow row_of(const Value& analysis, const Measure& measure) {
  const Value& estimate = *analysis.find(measure.member);
  const double mean = estimate.find("mean")->number();
  if (!std::isfinite(mean)) {
    return {measure.member, std::isinf(mean) ? "infinite" : "undefined", "-", measure.meaning};
  }
  const Value::List& ends = estimate.find("ci95")->list();
  return {measure.member, fmt::format("{:.4f}", mean),
          fmt::format("{:.4f} to {:.4f}", ends[0].number(), ends[1].number()), measure.meaning};
}

void print(const Value& analysis) {
  const std::vector<Measure> measures{
      {"factoredness", "moves that change G and the reward the same way"},
      {"factoredness_with_ties", "equation 1 as written: ties count as misses"},
      {"ties", "moves that leave G as it is"},
      {"sensitivity", "mean effect of its move / of the others' moves"},
      {"median_ratio", "median of equation 2's ratio"},
      {"infinite_ratios", "the others' moves have no effect"},
      {"undefined_ratios", "neither has an effect: left out of the median"}};
  std::vector<TextRow> rows{{"measure", "estimate", "95% interval", ""}};
  for (const Measure& measure : measures) {
    rows.push_back(row_of(analysis, measure));
  }
  fmt::print("Reward {}, radio {}, {}, {}\n\n{}", analysis.find("reward")->text(),
             analysis.find("radio")->text(), counted(analysis.find("agents")->integer(), "rover"),
             counted(analysis.find("samples")->integer(), "random state"), text_table(rows));
  if (analysis.find("infinite_ratios")->find("mean")->number() > 0) {
    fmt::print("\nSome ratios are infinite, so equation 2's own mean is infinite.\n");
  }
}

/// A sample is one random state, so the course of a trial has no bearing on it.
void warn_of_keys_of_trials(const Scenario& scenario) {
  std::vector<std::string> keys{"trials", "rover.steps", "rover.churn", "rover.scoring"};
  if (scenario.faults.cuts.empty()) {
    keys.emplace_back("faults");
  }
  for (const std::string& key : keys) {
    if (scenario.settings.has(key) && scenario.settings.entry(key).origin == "command line") {
      log("muster", fmt::format("warning: {} has no effect on the analysis", key));
    }
  }
}

ExitCode run(const Registry& registry, const Arguments& arguments) {
  const Scenario scenario(registry, written_scenario(arguments));
  if (scenario.domain.name != "rover") {
    scenario.settings.reject("domain", "`muster analyze` is for the rewards of the rover domain");
  }
  warn_of_idle_keys(registry, scenario);
  warn_of_keys_of_trials(scenario);
  const std::size_t samples =
      arguments.count("--samples", usual_samples(scenario), 100, 10'000'000);
  const std::size_t threads = threads_from(arguments, 0);
  const Value analysis = [&] {
    Progress progress("analyze", static_cast<double>(samples), "samples");
    return analyze(scenario, samples, threads,
                   [&](std::size_t done) { progress.update(static_cast<double>(done)); });
  }();
  if (arguments.has("--json")) {
    fmt::print("{}\n", to_json(analysis));
  } else {
    print(analysis);
  }
  return kExitDone;
}

}  // namespace

Command analyze_command() {
  return {
      "analyze",
      "Estimate how factored and how sensitive a rover reward is",
      scenario_options(
          {{{.name = "--samples",
             .value = "N",
             .help = "Random states to draw; by default 100,000, or fewer for a large team"},
            {.name = "--threads", .value = "N", .help = "Threads; by default one for each core"},
            {.name = "--json", .help = "Print the estimates as one JSON object"}}}),
      run,
      {"muster analyze rover rover.reward=D",
       "muster analyze rover rover.reward=P agents=10 --samples 20000"}};
}

}  // namespace muster::rover
