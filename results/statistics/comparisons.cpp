#include "results/statistics/comparisons.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "base/machine.h"
#include "results/storage/stored_trials.h"

namespace muster {
namespace {

/// With more values of the compared key than this, each meets only the first.
constexpr std::size_t kMostForAllPairs = 4;

using Groups = std::vector<std::vector<std::size_t>>;

/// The cells with equal keys, in the order of their first members.
template <class KeyOf>
Groups group_cells(const std::vector<CellSummary>& cells, const KeyOf& key_of) {
  Groups groups;
  std::map<std::string, std::size_t> places;
  for (std::size_t cell = 0; cell < cells.size(); ++cell) {
    const std::size_t place = places.try_emplace(key_of(cells[cell]), groups.size()).first->second;
    groups.resize(places.size());
    groups[place].push_back(cell);
  }
  return groups;
}

/// With only `cell` and `baseline` set. Those of a pair differ in the compared key alone.
std::vector<Difference> list_pairs(const Summary& summary) {
  const auto other_keys = [&](const CellSummary& cell) {
    Value::Table others = cell.keys;
    std::erase_if(others, [&](const auto& key) { return key.first == summary.compare; });
    return to_toml(others);
  };
  std::vector<Difference> pairs;
  for (const std::vector<std::size_t>& group : group_cells(summary.cells, other_keys)) {
    const std::size_t baselines = group.size() <= kMostForAllPairs ? group.size() : 1;
    for (std::size_t baseline = 0; baseline < baselines; ++baseline) {
      for (std::size_t other = baseline + 1; other < group.size(); ++other) {
        pairs.emplace_back().cell = group[other];
        pairs.back().baseline = group[baseline];
      }
    }
  }
  return pairs;
}

/// The radio's counts may differ: messages that change nothing are what this should show.
Groups identical_cells(const std::vector<CellSummary>& cells) {
  Groups groups = group_cells(cells, [](const CellSummary& cell) {
    std::string outcome = cell.digest;
    for (const auto& [name, column] : cell.columns) {
      outcome += is_communication_column(name) ? "" : fmt::format(" {}={}", name, column.mean);
    }
    return outcome;
  });
  std::erase_if(groups, [](const auto& group) { return group.size() == 1; });
  return groups;
}

/// Such as "travel: cost against fatigue".
std::vector<std::string> unlike_conditions(const Conditions& cell, const Conditions& baseline) {
  std::vector<std::string> unlike;
  // Release 0.1.0 stated only the setting.
  if (cell.problem.empty() && cell.setting != baseline.setting) {
    unlike.push_back(fmt::format("setting: {} against {}", cell.setting, baseline.setting));
  }
  for (const auto& [aspect, ours] : cell.problem) {
    const std::string* theirs = find_named(baseline.problem, aspect);
    if (theirs != nullptr && *theirs != ours) {
      unlike.push_back(fmt::format("{}: {} against {}", aspect, ours, *theirs));
    }
  }
  return unlike;
}

void withhold_test(PairedDifference& difference) {
  difference.ci95 = {kUnknown, kUnknown};
  difference.p_paired = kUnknown;
}

void mark(Difference& difference, const CellSummary& cell, const CellSummary& baseline) {
  const std::vector<std::string> unlike = unlike_conditions(cell, baseline);
  difference.across_settings = !unlike.empty();
  difference.lower_bound = cell.unfinished + baseline.unfinished > 0;
  difference.reasons.clear();
  if (difference.across_settings) {
    difference.reasons.push_back(
        fmt::format("The two solve different problems ({}).", fmt::join(unlike, "; ")));
  }
  if (cell.bound != baseline.bound) {
    difference.reasons.push_back(fmt::format("{} sees everything, so it is a bound and no rival.",
                                             (cell.bound ? cell : baseline).policy));
  }
  if (difference.lower_bound) {
    difference.reasons.emplace_back(
        "Trials were cut off at the step limit, so the true difference is unknown and gets no "
        "interval or p-value.");
    withhold_test(difference);
    difference.p_unpaired = kUnknown;
    for (auto& [name, column] : difference.columns) {
      withhold_test(column);
    }
  }
}

Named<PairedDifference> paired_differences(const StoredTrials& stored, std::size_t cell,
                                           std::size_t baseline,
                                           const std::vector<std::string>& names) {
  const Plan& plan = stored.plan();
  std::vector<std::pair<Column, Column>> columns;
  columns.reserve(names.size());
  for (const std::string& name : names) {
    columns.emplace_back(plan.column(cell, name), plan.column(baseline, name));
  }
  StoredTrials::Reader cell_trials(stored, cell);
  StoredTrials::Reader baseline_trials(stored, baseline);
  std::vector<Moments> gaps(names.size());
  const std::uint64_t common = std::min(plan.cells[cell].trials, plan.cells[baseline].trials);
  for (std::uint64_t trial = 0; trial < common; ++trial) {
    const TrialResult ours = cell_trials.next();
    const TrialResult theirs = baseline_trials.next();
    for (std::size_t place = 0; place < columns.size(); ++place) {
      const std::optional<double> minuend = columns[place].first.read(ours);
      const std::optional<double> subtrahend = columns[place].second.read(theirs);
      if (minuend && subtrahend) {
        gaps[place].add(*minuend - *subtrahend);
      }
    }
  }
  Named<PairedDifference> differences;
  for (const Moments& gap : gaps) {
    differences.emplace_back(names[differences.size()],
                             PairedDifference{estimate(gap), gap.count(), paired_t_test(gap)});
  }
  return differences;
}

}  // namespace

PairedDifference paired_difference(const StoredTrials& stored, std::size_t cell,
                                   std::size_t baseline, const std::string& column) {
  return paired_differences(stored, cell, baseline, {column}).front().second;
}

void compare_cells(const StoredTrials& stored, const std::vector<Moments>& metrics,
                   std::size_t threads, Summary& summary) {
  summary.differences = list_pairs(summary);
  parallel_for(summary.differences.size(), threads, [&](std::size_t pair) {
    Difference& difference = summary.differences[pair];
    std::vector<std::string> names{summary.metric};
    for (const auto& [name, column] : summary.cells[difference.cell].columns) {
      if (name.starts_with(kLogPrefix) &&
          find_named(summary.cells[difference.baseline].columns, name) != nullptr) {
        names.push_back(name);
      }
    }
    const auto all = paired_differences(stored, difference.cell, difference.baseline, names);
    static_cast<PairedDifference&>(difference) = all.front().second;
    difference.columns.assign(all.begin() + 1, all.end());
    difference.p_unpaired = unpaired_t_test(metrics[difference.cell], metrics[difference.baseline]);
  });
  summary.anova = anova(metrics);
  summary.identical = identical_cells(summary.cells);
  mark_comparisons(summary);
}

void mark_comparisons(Summary& summary) {
  for (Difference& difference : summary.differences) {
    mark(difference, summary.cells[difference.cell], summary.cells[difference.baseline]);
  }
  if (summary.unfinished > 0) {
    summary.anova = {};
  }
}

}  // namespace muster
