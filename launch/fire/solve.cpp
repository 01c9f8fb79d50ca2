#include "launch/fire/solve.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>

#include "base/error.h"
#include "base/files.h"
#include "base/limits.h"
#include "base/names.h"
#include "coordinator/fire/approx.h"
#include "coordinator/fire/exact/solution.h"
#include "coordinator/fire/exact/start_value.h"
#include "coordinator/fire/fitted_value.h"
#include "coordinator/fire/optimal.h"
#include "model/fire/spread.h"
#include "results/text/progress.h"

namespace muster::fire {
namespace {

constexpr int kFormatVersion = 1;

struct Rival {
  PolicySpec spec;
  Allocator (*make)(const Settings&);
};

std::vector<Rival> rivals() {
  return {{approx_policy(), approx_allocator}, {fitted_value_policy(), fitted_value_allocator}};
}

Situation first_situation(const Scenario& scenario) {
  std::vector<float> state;
  scenario.rules.make_world(scenario.trial_key(0))->describe(state);
  Situation situation;
  situation.read(State(state));
  // Under `fire.first = "fires"` the world has changed them already.
  if (scenario.settings.has("fire.intensities")) {
    const std::vector<double> listed = scenario.settings.numbers("fire.intensities");
    situation.intensities.assign(listed.begin(), listed.end());
  }
  return situation;
}

void check_can_save(const std::string& path, const Problem& problem) {
  if (const double bytes = footprint(problem, 1).kept_bytes; bytes > limits::kFileBytes) {
    throw InputError(fmt::format("--save {}: it would take {:.0f} MiB, and the limit is {} MiB",
                                 path, bytes / (1 << 20), limits::kFileBytes >> 20));
  }
  prepare_to_save(path);
}

/// Runs `work` on the request's options, with a progress display.
template <class Work>
auto with_progress(const std::string& label, const SolveRequest& request, const Work& work) {
  Progress progress(label, 100, "parts");
  return work(SolveOptions{request.tolerance, request.threads,
                           [&](double share) { progress.update(100 * share); }});
}

Allocation crews_at_fires(const Situation& situation) {
  Allocation crews;
  for (std::size_t fire = 0; fire < situation.fires(); ++fire) {
    crews.push_back(situation.posts[fire].fighters);
  }
  return crews;
}

/// Writes a solution's part of the result, and a rival's.
class Reporter {
 public:
  Reporter(const Scenario& scenario, const Solution& solution, Situation start)
      : settings_(scenario.settings), solution_(solution), start_(std::move(start)) {}

  Value optimum() const {
    const Problem& problem = solution_.problem();
    Value result = Value::Table{
        {"format_version", kFormatVersion},   {"fires", problem.fires},
        {"agents", problem.fighters},         {"discount", problem.law.discount()},
        {"travel_cost", problem.travel_cost}, {"states", solution_.states()},
        {"sweeps", solution_.sweeps()},       {"intensities", if_listed(start_.intensities)}};
    if (problem.travels()) {
      describe_places(result);
    }
    result["value"] = start_value([&](const Situation& s) { return solution_.value(s); });
    result["assignment"] = if_listed(solution_.allocate(start_));
    result["error_bound"] = solution_.error_bound();
    return result;
  }

  Value comparison(const Rival& rival, double optimum, const SolveRequest& request) const {
    const Allocator policy = rival.make(settings_);
    const Appraisal appraisal = with_progress("compare", request, [&](const SolveOptions& options) {
      return solution_.appraise(policy, options);
    });
    const double value = start_value(appraisal.value);
    const double regret = std::max(value - optimum, 0.0);
    Value result = Value::Table{{"policy", rival.spec.name},
                                {"value", value},
                                {"assignment", if_listed(policy(start_))},
                                {"regret", regret},
                                {"regret_percent", optimum > 0 ? 100 * regret / optimum : 0.0},
                                {"error_bound", appraisal.error_bound + solution_.error_bound()}};
    describe_differences(policy, appraisal.losses, request.listed, result);
    return result;
  }

 private:
  bool listed() const { return settings_.has("fire.intensities"); }

  template <class Range>
  Value if_listed(const Range& items) const {
    return listed() ? Value::list_of(items) : Value();
  }

  double start_value(const std::function<double(const Situation&)>& value) const {
    return mean_over_starts(
        solution_, start_,
        {.listed = listed(), .fires_first = settings_.text("fire.first") == "fires"}, value);
  }

  void describe_places(Value& result) const {
    Value::List positions;
    for (const Cell place : solution_.problem().places) {
      positions.emplace_back(Value::List{place.x, place.y});
    }
    result["positions"] = std::move(positions);
    result["fighters"] =
        settings_.has("fire.fighters") ? Value::list_of(crews_at_fires(start_)) : Value();
    Value::List drawn;
    for (const char* key : {"fire.positions", "fire.fighters"}) {
      if (!settings_.has(key)) {
        drawn.emplace_back(key);
      }
    }
    result["from_trial_0"] = std::move(drawn);
  }

  /// An action that ties with the optimum, as far as the error bound can tell, does not differ.
  void describe_differences(const Allocator& policy, const std::vector<double>& losses,
                            std::size_t listed, Value& result) const {
    std::vector<std::uint32_t> differing;
    double ordered = 0;
    for (std::size_t number = 0; number < losses.size(); ++number) {
      if (losses[number] > 2 * solution_.error_bound()) {
        differing.push_back(number);
        ordered += orderings(solution_.problem(), solution_.state(number));
      }
    }
    result["differing"] = differing.size();
    result["differing_ordered"] = ordered < 0x1p53 ? Value(std::llround(ordered)) : Value(ordered);
    const std::span worst(differing.data(), std::min(listed, differing.size()));
    std::ranges::partial_sort(differing, differing.begin() + std::ssize(worst), {},
                              [&](std::uint32_t n) { return std::pair(-losses[n], n); });
    Value::List rows;
    for (const std::uint32_t number : worst) {
      const Situation state = solution_.state(number);
      Value row = Value::Table{{"intensities", Value::list_of(state.intensities)}};
      if (solution_.problem().travels()) {
        row["fighters"] = Value::list_of(crews_at_fires(state));
      }
      row["optimal"] = Value::list_of(solution_.allocate(state));
      row["assignment"] = Value::list_of(policy(state));
      row["loss"] = losses[number];
      rows.push_back(std::move(row));
    }
    result["differences"] = std::move(rows);
  }

  const Settings& settings_;
  const Solution& solution_;
  Situation start_;
};

}  // namespace

std::vector<std::string> comparable_policies() {
  std::vector<std::string> names;
  for (const Rival& rival : rivals()) {
    names.push_back(rival.spec.name);
  }
  return names;
}

Value solve(const Scenario& scenario, const SolveRequest& request) {
  const Settings& settings = scenario.settings;
  const PolicySpec optimal = optimal_policy();
  require_fixed_fires(settings, "solve");
  optimal.check(settings);
  if (settings.number("fire.travel.cost") > 0 && !settings.flag("fire.travel.charged")) {
    settings.reject("fire.travel.charged",
                    "the values of solve include the travel cost; set this to true, which leaves "
                    "the plan as it is");
  }
  std::optional<Rival> rival;
  if (!request.compare.empty()) {
    rival = rivals()[match_name(request.compare, comparable_policies(), "policy to compare")];
    rival->spec.check(settings);
  }
  const Situation start = first_situation(scenario);
  const Problem problem = problem_of(Law(settings), settings.number("fire.travel.cost"), start);
  require_room(problem, request.threads, rival.has_value());
  if (!request.save.empty()) {
    check_can_save(request.save, problem);
  }

  const auto began = std::chrono::steady_clock::now();
  const std::unique_ptr<Solution> solution =
      scenario.loaded && scenario.loaded->policy == optimal.name
          ? load_solution(problem, scenario.loaded->minds[0])
          : with_progress("solve", request, [&](const SolveOptions& options) {
              return solve_exactly(problem, options);
            });
  const std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - began;
  if (!request.save.empty()) {
    write_new_file(
        request.save,
        encode({optimal.domain, optimal.name, optimal.fingerprint(settings), {solution->save()}}));
  }

  const Reporter reporter(scenario, *solution, start);
  Value result = reporter.optimum();
  result["seconds"] = seconds.count();
  if (rival) {
    Value comparison = reporter.comparison(*rival, result["value"].number(), request);
    result["compare"] = std::move(comparison);
  }
  return result;
}

}  // namespace muster::fire
