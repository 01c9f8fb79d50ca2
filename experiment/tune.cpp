#include "experiment/tune.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "base/error.h"
#include "base/log.h"
#include "base/stopwatch.h"
#include "experiment/checked_sweep.h"
#include "experiment/knob.h"
#include "model/scenario/idle_keys.h"
#include "model/scenario/scenario_file.h"
#include "results/statistics/comparisons.h"
#include "results/text/progress.h"
#include "results/text/remarks.h"
#include "results/text/text.h"

namespace muster {
namespace {

/// A value for each knob.
using Choice = std::vector<double>;

struct Evaluation {
  double mean = kUnknown;  ///< Not a number if the choice is no valid scenario.
  std::uint64_t unfinished = 0;
};

class Tuner {
 public:
  Tuner(const Registry& registry, const Workers& workers, const Settings& written,
        const TuneOptions& options)
      : registry_(registry),
        workers_(workers),
        options_(options),
        base_(written),
        first_(registry, written),
        head_(start_plan("tuning", first_).head) {
    if (options.column) {
      head_.metric = plan_run(first_).column(0, *options.column).name;
      head_.higher_is_better = options.maximize;
    }
    if (!base_.take("sweep").entries().empty()) {
      log("muster", "`tune` leaves out the scenario's [sweep] table");
    }
    for (const std::string& name : options.keys) {
      if (std::ranges::count(options.keys, name) > 1) {
        throw InputError(name + " is listed twice");
      }
      const Knob& knob =
          knobs_.emplace_back(find_knob(registry.keys(first_.domain.name), first_.settings, name));
      start_.push_back(knob.start.number());
    }
    best_ = start_;
    // Setting a key may contradict another, where its default did not.
    const Scenario start(registry_, settings_at(start_));
    assess(workers_, start);
    warn_of_idle_knobs(start);
  }

  void descend() {
    const std::size_t stages = options_.halvings + 1;
    progress_.emplace("tune", stages, "step sizes");
    for (std::size_t stage = 0; stage < stages; ++stage) {
      const double share = std::ldexp(options_.step, -static_cast<int>(stage));
      const std::size_t rounds = options_.rounds << stage;
      // The trials are fixed, so after a round without a change the next would be the same.
      for (std::size_t round = 0; round < rounds; ++round) {
        done_ =
            static_cast<double>(stage) + static_cast<double>(round) / static_cast<double>(rounds);
        if (!improve_each_key(share)) {
          break;
        }
      }
    }
    progress_.reset();
  }

  TuningSummary summary() const {
    TuningSummary summary{head_, first_.rules.setting, values_at(start_), values_at(best_)};
    summary.evaluations = evaluations_.size();
    summary.tuning = {.seed = first_.settings.integer("seed"),
                      .trials = first_.trials,
                      .start = evaluations_.at(start_).mean,
                      .tuned = evaluations_.at(best_).mean};
    const Totals check = compare_on_fresh_seeds(summary.fresh);
    summary.degraded = degraded_ + check.degraded;
    summary.unfinished = check.unfinished;
    summary.seconds = stopwatch_.seconds();
    return summary;
  }

 private:
  /// A knob counts as changed even at its default, and may act only once another has moved.
  void warn_of_idle_knobs(const Scenario& start) const {
    IdleKeys idle(registry_);
    const auto add = [&](Scenario scenario) {
      for (const Knob& knob : knobs_) {
        if (scenario.settings.has(knob.name)) {
          Settings::Entry entry = scenario.settings.entry(knob.name);
          entry.suggested = Value();
          scenario.settings.set(knob.name, std::move(entry));
        }
      }
      idle.add(scenario);
    };
    add(start);
    for (std::size_t place = 0; place < knobs_.size(); ++place) {
      Choice raised = start_;
      raised[place] = knobs_[place].moved(start_[place], options_.step);
      try {
        add(Scenario(registry_, settings_at(raised)));
      } catch (const InputError&) {
        continue;  // The descent passes over such a point too.
      }
    }
    idle.warn();
  }

  Value::Table values_at(const Choice& choice) const {
    Value::Table values;
    for (const Knob& knob : knobs_) {
      values.emplace_back(knob.name, knob.value_of(choice[values.size()]));
    }
    return values;
  }

  Settings settings_at(const Choice& choice) const {
    Settings settings = base_;
    for (const auto& [name, value] : values_at(choice)) {
      override_key(settings, name, value);
    }
    return settings;
  }

  /// A trial that is cut off stops adding up, so more of those must not pass for a gain.
  bool is_better(const Evaluation& candidate, const Evaluation& best) const {
    return candidate.unfinished <= best.unfinished &&
           (head_.higher_is_better ? candidate.mean > best.mean : candidate.mean < best.mean);
  }

  bool improve_each_key(double share) {
    const Choice before = best_;
    for (std::size_t knob = 0; knob < knobs_.size(); ++knob) {
      const Evaluation to_beat = evaluate(best_);
      if (std::isnan(to_beat.mean)) {
        throw InputError(fmt::format("no trial has a value of {} to improve", head_.metric));
      }
      for (const double signed_share : {share, -share}) {
        Choice candidate = best_;
        candidate[knob] = knobs_[knob].moved(best_[knob], signed_share);
        if (is_better(evaluate(candidate), to_beat)) {
          best_ = candidate;
          break;
        }
      }
    }
    return best_ != before;
  }

  Evaluation evaluate(const Choice& choice) {
    if (const auto known = evaluations_.find(choice); known != evaluations_.end()) {
      return known->second;
    }
    std::optional<Scenario> scenario;
    CellJob job{.name = describe_keys(values_at(choice)),
                .trials = TrialSet(0, first_.trials),
                .make_scenario = [&] { return *scenario; }};
    try {
      job.demand = assess(workers_, scenario.emplace(registry_, settings_at(choice)));
    } catch (const InputError&) {
      return {};
    }
    const Evaluation evaluation = run(job, plan_run(*scenario).column(0, head_.metric));
    return evaluations_[choice] = evaluation;
  }

  Evaluation run(const CellJob& job, const Column& column) {
    const std::string note = evaluations_.empty()
                                 ? ""
                                 : fmt::format("{:.5g} at {}", evaluations_.at(best_).mean,
                                               describe_keys(values_at(best_)));
    TrialOrder order;
    Moments metric;
    std::uint64_t unfinished = 0;
    const auto count = [&](std::size_t /*cell*/, TrialResult result) {
      degraded_ += result.degraded ? 1 : 0;
      unfinished += result.finished ? 0 : 1;
      result.curve = {};
      order.add(std::move(result));
      while (const std::optional<TrialResult> next = order.pop()) {
        if (const std::optional<double> number = column.read(*next)) {
          metric.add(*number);
        }
      }
    };
    run_cells(workers_, {job},
              {.trial = count, .progress = [&](double) { progress_->update(done_, note); }});
    return {metric.mean(), unfinished};
  }

  Totals compare_on_fresh_seeds(FreshCheck& fresh) const {
    Settings settings = base_;
    const std::int64_t seed = first_.settings.integer("seed");
    fresh.seed = seed == INT64_MAX ? 0 : seed + 1;
    fresh.trials = options_.check_trials == 0 ? first_.trials : options_.check_trials;
    settings.set("seed", fresh.seed);
    settings.set("trials", fresh.trials);
    Value::List levels{values_at(start_), values_at(best_)};
    levels[0]["label"] = "start";
    levels[1]["label"] = "tuned";
    settings.set("sweep.values", Value(levels));
    const auto measure = [&](const Summary& check, const StoredTrials& stored) {
      const auto mean_in = [&](std::size_t cell) -> Estimate {
        const ColumnMean* found = find_named(check.cells[cell].columns, head_.metric);
        return found != nullptr ? *found : ColumnMean();
      };
      fresh.start = mean_in(0);
      fresh.tuned = mean_in(1);
      fresh.lower_bound = check.unfinished > 0;
      fresh.columns = check.differences.front().columns;
      const std::size_t better = head_.higher_is_better ? 1 : 0;
      const PairedDifference gain = paired_difference(stored, better, 1 - better, head_.metric);
      fresh.gain = fresh.lower_bound ? Estimate{gain.mean} : Estimate{gain.mean, gain.ci95};
      fresh.p = fresh.lower_bound ? kUnknown : gain.p_paired;
    };
    return CheckedSweep(registry_, workers_, Sweep(registry_, settings))
        .run(std::nullopt, false, "fresh seeds", measure);
  }

  const Registry& registry_;
  const Workers& workers_;
  const TuneOptions& options_;
  Settings base_;
  Scenario first_;
  Heading head_;
  std::vector<Knob> knobs_;
  Choice start_;
  Choice best_;
  std::map<Choice, Evaluation> evaluations_;
  std::size_t degraded_ = 0;
  std::optional<Progress> progress_;
  double done_ = 0;
  Stopwatch stopwatch_;
};

const char* verdict_on(const FreshCheck& fresh) {
  if (fresh.lower_bound) {
    return "Trials that were cut off get no verdict; raise the step limit.";
  }
  return fresh.gain.ci95[0] > 0 ? "The tuned values are better."
                                : "These trials do not show a gain.";
}

}  // namespace

TuningSummary tune(const Registry& registry, const Workers& workers, const Settings& written,
                   const TuneOptions& options) {
  Tuner tuner(registry, workers, written, options);
  tuner.descend();
  return tuner.summary();
}

std::string tuning_text(const TuningSummary& summary) {
  const FreshCheck& fresh = summary.fresh;
  std::vector<TextRow> rows{{"", summary.metric, "95% interval"}};
  const auto add_row = [&](const std::string& name, const Estimate& estimate, std::string remark) {
    const EstimateText text(estimate);
    rows.push_back({name, text.mean, text.interval, std::move(remark)});
  };
  add_row("start", fresh.start, describe_keys(summary.start));
  add_row("tuned", fresh.tuned, describe_keys(summary.tuned));
  add_row("gain", fresh.gain, "paired, p " + p_value_text(fresh.p));
  for (const auto& [name, change] : fresh.columns) {
    add_row(name, change, "tuned minus start, p " + p_value_text(change.p_paired));
  }
  return fmt::format(
      "Tried {} on {} of seed {}, in {}; setting {}.\nOn {} of seed {}, which tuning never "
      "saw:\n\n{}\n{}{}\n",
      counted(summary.evaluations, "point"), counted(summary.tuning.trials, "trial"),
      summary.tuning.seed, format_duration(summary.seconds), summary.setting,
      counted(fresh.trials, "trial"), fresh.seed, text_table(rows),
      caveats_text({.degraded = summary.degraded, .unfinished = summary.unfinished}, summary),
      verdict_on(fresh));
}

}  // namespace muster
