#include "experiment/checked_sweep.h"

#include <fmt/format.h>

#include <algorithm>
#include <mutex>

#include "base/error.h"
#include "base/log.h"
#include "base/machine.h"
#include "base/names.h"
#include "base/stopwatch.h"
#include "experiment/benchmark.h"
#include "experiment/labels.h"
#include "experiment/other_release.h"
#include "model/scenario/idle_keys.h"
#include "results/statistics/sweep_summary.h"
#include "results/storage/cell_folder.h"
#include "results/storage/fault_log.h"
#include "results/storage/tables.h"
#include "results/text/progress.h"
#include "results/text/text.h"

namespace muster {
namespace {

/// The keys in the scenario's own spelling, so that `d` and `D` make one column.
Value::Table respelled(Value::Table keys, const Settings& resolved) {
  for (auto& [key, label] : keys) {
    if (resolved.has(key) && same_label(label, resolved.at(key))) {
      label = resolved.at(key);
    }
  }
  return keys;
}

/// The policy; else the first key with names for values; else the first that changes the problem.
std::string likeliest_comparison(const std::vector<PlannedCell>& cells) {
  const auto rank = [](const Value::Table::value_type& key) {
    if (key.first == "policy") {
      return 0;
    }
    return key.second.is<std::string>() ? 1 : 2;
  };
  Value::Table choices;
  for (std::size_t axis = 0; axis < cells.front().keys.size(); ++axis) {
    const auto& first = cells.front().keys[axis];
    const bool varies = std::ranges::any_of(
        cells, [&](const PlannedCell& cell) { return cell.keys[axis] != first; });
    if (varies && first.first != "seed" && first.first != "trials") {
      choices.push_back(first);
    }
  }
  return choices.empty() ? "" : std::ranges::min_element(choices, {}, rank)->first;
}

/// The texts of all the tables, each name once.
Named<std::string> joined(const std::vector<Value::Table>& tables) {
  Value all;
  for (const Value::Table& table : tables) {
    for (const auto& [name, text] : table) {
      all[name] = text;
    }
  }
  return from_value<Named<std::string>>(all);
}

}  // namespace

CheckedSweep::CheckedSweep(const Registry& registry, Workers workers, Sweep sweep,
                           const std::string& compare)
    : registry_(registry),
      workers_(std::move(workers)),
      sweep_(std::move(sweep)),
      demands_(sweep_.size()),
      last_faults_(sweep_.size()) {
  std::vector<PlannedCell> cells(sweep_.size());
  std::vector<Value::Table> files(sweep_.size());
  std::vector<Value::Table> packages(sweep_.size());
  Progress progress("check", static_cast<double>(cells.size()), "cells");
  IdleKeys idle(registry_);
  std::mutex code_mutex;
  const auto check = [&](std::size_t cell) {
    blame_cell(describe_keys(sweep_.keys(cell)), [&] {
      const Scenario scenario(registry_, sweep_.settings(cell));
      idle.add(scenario);
      demands_[cell] = assess(workers_, scenario);
      last_faults_[cell] = scenario.faults.latest_start();
      cells[cell] = plan_cell(scenario, respelled(sweep_.keys(cell), scenario.settings));
      files[cell] = file_hashes(scenario.settings);
      packages[cell] = installed_packages(scenario.settings);
      if (cell == 0) {
        plan_ = start_plan("sweep", scenario);
      }
      const std::scoped_lock lock(code_mutex);
      sweep_.remember_code(scenario.settings);
    });
    progress.update(static_cast<double>(cell));
  };
  // A mistake that all cells share is blamed on the first.
  check(0);
  parallel_for(cells.size() - 1, workers_.threads, [&](std::size_t later) { check(later + 1); });
  idle.warn();

  for (PlannedCell& cell : cells) {
    plan_.add(std::move(cell));
  }
  plan_.axes = sweep_.axes();
  plan_.benchmark = read_benchmark(sweep_.settings(0));
  plan_.head.files = joined(files);
  plan_.head.packages = joined(packages);
  if (!compare.empty() && plan_.axes.empty()) {
    throw InputError("--compare needs a swept key, and there is none");
  }
  plan_.compare = compare.empty() ? likeliest_comparison(plan_.cells)
                                  : plan_.axes[match_name(compare, plan_.axes, "swept key")];
  // A benchmark's tasks are not rivals.
  if (plan_.benchmark && compare.empty() && plan_.compare != "policy") {
    plan_.compare.clear();
  }
  check_column_names(plan_);
}

void CheckedSweep::go_on_with(const std::string& folder) {
  plan_ = plan_for_folder(registry_, workers_, folder, std::move(plan_));
}

Summary CheckedSweep::run(const std::optional<std::string>& path, bool resume,
                          const std::string& label, const Judge& judge) const {
  std::optional<Folder> folder;
  if (path && folder.emplace(*path, plan_, sweep_.snapshot(), resume).finished()) {
    return *folder->finished();
  }
  StoredTrials stored(plan_);
  Journal& journal =
      stored.add(path ? open_journal(*path, plan_, 1, Journal::Access::kContinue) : Journal());
  try {
    fill(journal, 1, label, path, path || judge);
    Summary summary = summarize_sweep(stored, path, workers_.threads);
    if (judge) {
      judge(summary, stored);
    }
    if (path) {
      finish_folder(*path, summary);
    }
    return summary;
  } catch (...) {
    if (folder) {
      folder->give_up(journal);
    }
    throw;
  }
}

std::size_t CheckedSweep::run_shard(const std::string& path, std::size_t shard, bool resume) const {
  const Folder folder(path, plan_, sweep_.snapshot(), resume);
  if (folder.finished()) {
    return 0;
  }
  Journal journal = open_journal(path, plan_, shard,
                                 resume ? Journal::Access::kContinue : Journal::Access::kCreate);
  try {
    return fill(journal, shard, fmt::format("shard {}/{}", shard, plan_.shards), path, true);
  } catch (...) {
    folder.give_up(journal);
    throw;
  }
}

std::vector<CellJob> CheckedSweep::jobs_left(const Journal& journal, std::size_t shard,
                                             const std::optional<std::string>& folder) const {
  std::vector<CellJob> jobs;
  for (std::size_t cell = 0; cell < plan_.cells.size(); ++cell) {
    jobs.push_back({.name = describe_keys(plan_.cells[cell].keys),
                    .trials = journal.missing(cell, plan_.share(cell, shard)),
                    .demand = demands_[cell],
                    .make_scenario = [this, cell] { return scenario_of(cell); }});
    if (folder && record_ > 0) {
      jobs.back().record = record_;
      jobs.back().folder = cell_folder(*folder, cell);
    }
  }
  return jobs;
}

std::size_t CheckedSweep::fill(Journal& journal, std::size_t shard, const std::string& label,
                               const std::optional<std::string>& folder, bool keep_curves) const {
  const std::vector<CellJob> jobs = jobs_left(journal, shard, folder);
  double total = 0;
  double earlier = 0;
  for (std::size_t cell = 0; cell < jobs.size(); ++cell) {
    const std::uint64_t share = plan_.share(cell, shard).size();
    total += static_cast<double>(share);
    earlier += static_cast<double>(share - jobs[cell].trials.size());
  }
  Progress progress(label, total, "trials", earlier);
  const Stopwatch stopwatch;
  std::size_t degraded = 0;
  std::vector<std::uint32_t> longest(jobs.size());
  CellSinks sinks{.progress = [&](double done) { progress.update(earlier + done); }};
  sinks.trial = [&](std::size_t cell, TrialResult result) {
    degraded += result.degraded ? 1 : 0;
    longest[cell] = std::max(longest[cell], result.steps);
    result.curve.resize(keep_curves ? result.curve.size() : 0);
    journal.add(cell, result);
  };
  if (folder) {
    sinks.fault = std::bind_front(note_fault, *folder);
  }
  const std::size_t retries = run_cells(workers_, jobs, sinks);
  journal.add(Effort{stopwatch.seconds(), retries});
  warn_of_late_faults(jobs, longest);
  return degraded;
}

void CheckedSweep::warn_of_late_faults(const std::vector<CellJob>& jobs,
                                       const std::vector<std::uint32_t>& longest) const {
  std::vector<std::size_t> late;
  for (std::size_t cell = 0; cell < jobs.size(); ++cell) {
    const bool saw_all = jobs[cell].trials.size() == plan_.cells[cell].trials;
    if (saw_all && last_faults_[cell] > 0 && last_faults_[cell] >= longest[cell]) {
      late.push_back(cell);
    }
  }
  if (!late.empty()) {
    log("muster",
        fmt::format("warning: in {} every trial ended before a planned fault, as in cell {} ({})",
                    counted(late.size(), "cell"), late.front(), jobs[late.front()].name));
  }
}

Scenario CheckedSweep::scenario_of(std::size_t cell) const {
  Scenario scenario(registry_, sweep_.settings(cell));
  // Policy files are read anew for each cell.
  if (!file_hashes(scenario.settings).empty() &&
      plan_cell(scenario).identity != plan_.cells[cell].identity) {
    throw InputError("a file of the scenario has changed since the sweep began");
  }
  return scenario;
}

}  // namespace muster
