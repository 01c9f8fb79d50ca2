#include "launch/fire/solve_command.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/log.h"
#include "base/names.h"
#include "launch/fire/solve.h"
#include "launch/runner.h"
#include "model/scenario/idle_keys.h"
#include "results/text/progress.h"

namespace muster::fire {
namespace {

/// As the thesis writes them: (2 3 4 4).
std::string tuple(const Value& list) {
  std::string text;
  for (const Value& item : list.list()) {
    text += (text.empty() ? "" : " ") + to_toml(item);
  }
  return "(" + text + ")";
}

void print_line(std::string_view name, const std::string& text) {
  fmt::print("{:<13}{}\n", name, text);
}

void print_if_present(const Value& table, const char* name) {
  if (const Value* list = table.find(name); list != nullptr && !list->empty()) {
    print_line(name, tuple(*list));
  }
}

void print_optimum(Value& result) {
  const auto counted = [&](const char* field, const char* noun) {
    const std::int64_t count = result[field].integer();
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
  };
  fmt::print("{}, {}, {}; {}\n", counted("fires", "fire"), counted("agents", "fighter"),
             counted("states", "state"),
             result["sweeps"].integer() == 0
                 ? "loaded"
                 : fmt::format("solved in {} and {}", counted("sweeps", "sweep"),
                               format_duration(result["seconds"].number())));
  for (const char* name : {"intensities", "positions", "fighters"}) {
    print_if_present(result, name);
  }
  print_line("value",
             fmt::format("{:.6f} expected discounted damage{}", result["value"].number(),
                         result["intensities"].empty() ? ", over random intensities" : ""));
  print_if_present(result, "assignment");
  print_line("error bound", fmt::format("{:.2g}", result["error_bound"].number()));
  if (result["assignment"].empty()) {
    fmt::print("For an assignment, list the fires: 'fire.intensities=[1,2,3]'.\n");
  }
  if (const Value* drawn = result.find("from_trial_0")) {
    for (const Value& key : drawn->list()) {
      fmt::print("{} is not listed, so this is for the start of trial 0.\n", key.text());
    }
  }
}

void print_differences(Value& comparison) {
  Value::List& rows = comparison["differences"].list();
  std::vector<std::vector<std::string>> lines(1);
  for (const auto& [name, value] : rows.front().table()) {
    lines[0].push_back(name == "assignment" ? comparison["policy"].text() : name);
  }
  for (const Value& row : rows) {
    lines.emplace_back();
    for (const auto& [name, value] : row.table()) {
      lines.back().push_back(value.is_number() ? fmt::format("{:.6f}", value.number())
                                               : tuple(value));
    }
  }
  std::size_t width = 0;
  for (const std::vector<std::string>& line : lines) {
    width = std::max(width, std::ranges::max(line, {}, &std::string::size).size());
  }
  for (const std::vector<std::string>& line : lines) {
    for (std::size_t column = 0; column + 1 < line.size(); ++column) {
      fmt::print("{:<{}}", line[column], width + 2);
    }
    fmt::print("{}\n", line.back());
  }
}

void print_comparison(Value& comparison, std::int64_t states) {
  fmt::print("\n{}\n", comparison["policy"].text());
  print_line("value", fmt::format("{:.6f}", comparison["value"].number()));
  print_if_present(comparison, "assignment");
  print_line("regret", fmt::format("{:.6f} ({:.3f}%)", comparison["regret"].number(),
                                   comparison["regret_percent"].number()));
  const Value ordered = comparison["differing_ordered"];
  print_line("differs in",
             fmt::format("{} of {} states{}", comparison["differing"].integer(), states,
                         ordered == comparison["differing"]
                             ? ""
                             : fmt::format(" ({} with the fires told apart)", to_toml(ordered))));
  if (const std::size_t rows = comparison["differences"].list().size(); rows > 0) {
    fmt::print("\nThe {} where one such step loses the most:\n", rows);
    print_differences(comparison);
  }
}

/// The scenario's own policy and team have no bearing on its optimum.
Scenario scenario_to_solve(const Registry& registry, const Arguments& arguments) {
  Settings written = written_scenario(arguments);
  if (written.has("domain") && written.at("domain").is<std::string>() &&
      !same_name(written.text("domain"), "fire")) {
    written.reject("domain", "only the fire domain has an exact solver");
  }
  for (const char* key : {"policy", "team", "command", "faults", "fire.fallback"}) {
    if (written.has(key) && written.entry(key).origin == "command line") {
      log("muster", fmt::format("warning: {} has no effect on the optimum", key));
    }
    written.erase(key);
  }
  written.set("policy", "optimal");
  return {registry, std::move(written)};
}

ExitCode run(const Registry& registry, const Arguments& arguments) {
  constexpr std::size_t kRowsForPeople = 10;
  const bool json = arguments.has("--json");
  const SolveRequest usual;
  const SolveRequest request{
      .compare = arguments.text("--compare"),
      .listed = arguments.count("--states", json ? usual.listed : kRowsForPeople, 0, 10'000'000),
      .save = arguments.text("--save"),
      .tolerance = arguments.positive("--tolerance", usual.tolerance),
      .threads = threads_from(arguments, 0)};
  arguments.warn_unless(arguments.has("--compare"), "--states", "--compare");
  const Scenario scenario = scenario_to_solve(registry, arguments);
  warn_of_idle_keys(registry, scenario);
  Value result = solve(scenario, request);
  if (result["error_bound"].number() > request.tolerance) {
    log("solve", fmt::format("the error bound is {:.2g}, above the tolerance of {:g}: {}",
                             result["error_bound"].number(), request.tolerance,
                             result["sweeps"].integer() == 0 ? "the solution was saved that way"
                                                             : "rounding allows no better"));
  }
  if (json) {
    fmt::print("{}\n", to_json(result));
    return kExitDone;
  }
  print_optimum(result);
  if (const std::int64_t states = result["states"].integer(); !request.compare.empty()) {
    print_comparison(result["compare"], states);
  }
  return kExitDone;
}

}  // namespace

Command solve_command() {
  return {"solve",
          "Solve a fire scenario's MDP exactly",
          scenario_options({{
              {.name = "--compare",
               .value = "POLICY",
               .help = "Also give this policy's exact regret, and the states where it differs",
               .choices = comparable_policies()},
              {.name = "--states",
               .value = "N",
               .help = "List up to this many of those states (10, or 1000 with --json)"},
              {.name = "--save", .value = "FILE", .help = "Save the solution, for `load=FILE`"},
              {.name = "--tolerance", .value = "X", .help = "The largest error of a value (1e-6)"},
              {.name = "--threads", .value = "N", .help = "Threads to use (every core)"},
              {.name = "--json", .help = "Print the result as one JSON object"},
          }}),
          run,
          {"muster solve fire fire.count=3 agents=4 --compare approx",
           "muster solve fire fire.count=4 agents=6 --save optimal.policy"}};
}

}  // namespace muster::fire
