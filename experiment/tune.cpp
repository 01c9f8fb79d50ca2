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
#include "results/storage/reader.h"
#include "results/text/progress.h"
#include "results/text/text.h"

namespace muster {
namespace {

/// A value for each knob.
using Choice = std::vector<double>;

class Tuner {
 public:
  Tuner(const Registry& registry, const Workers& workers, const Settings& written,
        const TuneOptions& options)
      : registry_(registry),
        workers_(workers),
        options_(options),
        base_(written),
        first_(registry, written) {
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
    warn_of_idle_keys(registry_, start);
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

  Value summary() const {
    Value summary = start_plan("tuning", first_).head;
    summary["setting"] = first_.rules.setting;
    summary["start"] = values_at(start_);
    summary["tuned"] = values_at(best_);
    summary["evaluations"] = means_.size();
    summary["tuning"] = Value::Table{{"seed", first_.settings.at("seed")},
                                     {"trials", first_.trials},
                                     {"start", means_.at(start_)},
                                     {"tuned", means_.at(best_)}};
    const Value check = compare_on_fresh_seeds();
    summary["fresh"] = fresh_part(check);
    summary["degraded"] = degraded_ + count_of(check, "degraded");
    summary["unfinished"] = member(check, "unfinished");
    summary["seconds"] = stopwatch_.seconds();
    return summary;
  }

 private:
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

  bool improve_each_key(double share) {
    const Choice before = best_;
    const double sign = first_.domain.higher_is_better ? 1 : -1;
    for (std::size_t knob = 0; knob < knobs_.size(); ++knob) {
      const double to_beat = sign * mean_at(best_);
      for (const double signed_share : {share, -share}) {
        Choice candidate = best_;
        candidate[knob] = knobs_[knob].moved(best_[knob], signed_share);
        if (sign * mean_at(candidate) > to_beat) {
          best_ = candidate;
          break;
        }
      }
    }
    return best_ != before;
  }

  /// Not a number if the choice is no valid scenario.
  double mean_at(const Choice& choice) {
    if (const auto known = means_.find(choice); known != means_.end()) {
      return known->second;
    }
    std::optional<Scenario> scenario;
    CellJob job{.name = describe_keys(values_at(choice)),
                .trials = TrialSet(0, first_.trials),
                .make_scenario = [&] { return *scenario; }};
    try {
      job.demand = assess(workers_, scenario.emplace(registry_, settings_at(choice)));
    } catch (const InputError&) {
      return std::numeric_limits<double>::quiet_NaN();
    }
    return means_[choice] = run(job);
  }

  double run(const CellJob& job) {
    const std::string note = means_.empty() ? ""
                                            : fmt::format("{:.5g} at {}", means_.at(best_),
                                                          describe_keys(values_at(best_)));
    TrialOrder order;
    Moments metric;
    const auto count = [&](std::size_t /*cell*/, const TrialResult& result) {
      degraded_ += result.degraded ? 1 : 0;
      order.add({.trial = result.trial, .values = result.values});
      while (const std::optional<TrialResult> next = order.pop()) {
        metric.add(next->values.front());
      }
    };
    run_cells(workers_, {job},
              {.trial = count, .progress = [&](double) { progress_->update(done_, note); }});
    return metric.mean();
  }

  Value compare_on_fresh_seeds() const {
    Settings settings = base_;
    const std::int64_t seed = first_.settings.integer("seed");
    settings.set("seed", seed == INT64_MAX ? 0 : seed + 1);
    settings.set("trials", options_.check_trials == 0 ? first_.trials : options_.check_trials);
    Value::List levels{values_at(start_), values_at(best_)};
    levels[0]["label"] = "start";
    levels[1]["label"] = "tuned";
    settings.set("sweep.values", Value(levels));
    return CheckedSweep(registry_, workers_, Sweep(registry_, settings))
        .run(std::nullopt, false, "fresh seeds");
  }

  Value fresh_part(const Value& check) const {
    const auto estimate_in = [](const Value& table) {
      return Value::Table{{"mean", member(table, "mean")}, {"ci95", member(table, "ci95")}};
    };
    const Value::List& cells = member(check, "cells").list();
    const Value& difference = member(check, "differences").list().front();
    Value gain = estimate_in(difference);
    if (!first_.domain.higher_is_better) {
      const Value::List bounds = gain["ci95"].list();
      gain["mean"] = 0 - gain["mean"].number();
      gain["ci95"] = Value::List{0 - bounds[1].number(), 0 - bounds[0].number()};
    }
    return Value::Table{{"seed", member(cells[0], "seed")},
                        {"trials", member(cells[0], "trials")},
                        {"start", estimate_in(cells[0])},
                        {"tuned", estimate_in(cells[1])},
                        {"gain", gain},
                        {"p", member(difference, "p_paired")}};
  }

  const Registry& registry_;
  const Workers& workers_;
  const TuneOptions& options_;
  Settings base_;
  Scenario first_;
  std::vector<Knob> knobs_;
  Choice start_;
  Choice best_;
  std::map<Choice, double> means_;
  std::size_t degraded_ = 0;
  std::optional<Progress> progress_;
  double done_ = 0;
  Stopwatch stopwatch_;
};

}  // namespace

Value tune(const Registry& registry, const Workers& workers, const Settings& written,
           const TuneOptions& options) {
  Tuner tuner(registry, workers, written, options);
  tuner.descend();
  return tuner.summary();
}

std::string tuning_text(const Value& summary) {
  const Value& fresh = member(summary, "fresh");
  const Value& tuning = member(summary, "tuning");
  std::vector<TextRow> rows{{"", member(summary, "metric").text(), "95% interval"}};
  for (const char* name : {"start", "tuned", "gain"}) {
    const EstimateText text(member(fresh, name));
    const Value* keys = summary.find(name);
    rows.push_back({name, text.mean, text.interval,
                    keys != nullptr ? describe_keys(keys->table())
                                    : "paired, p " + p_value_text(member(fresh, "p"))});
  }
  const bool gains = number_or_nan(member(member(fresh, "gain"), "ci95").list()[0]) > 0;
  return fmt::format(
      "Tried {} on {} of seed {}, in {}; setting {}.\nOn {} of seed {}, which tuning never "
      "saw:\n\n{}\n{}{}\n",
      counted(count_of(summary, "evaluations"), "point"),
      counted(count_of(tuning, "trials"), "trial"), count_of(tuning, "seed"),
      format_duration(member(summary, "seconds").number()), member(summary, "setting").text(),
      counted(count_of(fresh, "trials"), "trial"), count_of(fresh, "seed"), text_table(rows),
      caveats_text(summary),
      gains ? "The tuned values are better." : "These trials do not show a gain.");
}

}  // namespace muster
