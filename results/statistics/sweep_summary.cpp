#include "results/statistics/sweep_summary.h"

#include <algorithm>
#include <map>

#include "base/machine.h"
#include "results/storage/reader.h"
#include "results/storage/tables.h"

namespace muster {
namespace {

/// With more values of the compared key than this, each meets only the first.
constexpr std::size_t kMostForAllPairs = 4;

struct Pair {
  std::size_t cell = 0;
  std::size_t baseline = 0;
};

/// Cells that differ in the compared key alone.
std::vector<std::vector<std::size_t>> groups_of(const Plan& plan) {
  std::vector<std::vector<std::size_t>> groups;
  std::map<std::string, std::size_t> places;
  for (std::size_t cell = 0; cell < plan.cells.size(); ++cell) {
    Value::Table others = plan.cells[cell].keys;
    std::erase_if(others, [&](const auto& key) { return key.first == plan.compare; });
    const std::size_t place = places.try_emplace(to_toml(others), groups.size()).first->second;
    groups.resize(places.size());
    groups[place].push_back(cell);
  }
  return groups;
}

std::vector<Pair> pairs_of(const Plan& plan) {
  std::vector<Pair> pairs;
  for (const std::vector<std::size_t>& group : groups_of(plan)) {
    const std::size_t baselines = group.size() <= kMostForAllPairs ? group.size() : 1;
    for (std::size_t baseline = 0; baseline < baselines; ++baseline) {
      for (std::size_t other = baseline + 1; other < group.size(); ++other) {
        pairs.push_back({group[other], group[baseline]});
      }
    }
  }
  return pairs;
}

Value compare(const Ledger& ledger, Pair pair, const std::vector<Moments>& metrics) {
  const PlannedCell& cell = ledger.plan().cells[pair.cell];
  const PlannedCell& baseline = ledger.plan().cells[pair.baseline];
  Ledger::Reader cell_trials(ledger, pair.cell);
  Ledger::Reader baseline_trials(ledger, pair.baseline);
  Moments differences;
  while (differences.count() < std::min(cell.trials, baseline.trials)) {
    differences.add(cell_trials.next().values.at(0) - baseline_trials.next().values.at(0));
  }
  Value difference = estimate(differences);
  difference["cell"] = pair.cell;
  difference["baseline"] = pair.baseline;
  difference["p_paired"] = paired_t_test(differences);
  difference["p_unpaired"] = unpaired_t_test(metrics[pair.cell], metrics[pair.baseline]);
  difference["across_settings"] =
      member(cell.about, "setting") != member(baseline.about, "setting");
  return difference;
}

/// What the summary needs from the pass over all trials.
struct Counted {
  Value::List cells;
  std::vector<Moments> metrics;
  Digest digest;
};

Counted count_cells(const Ledger& ledger, const std::optional<std::string>& folder) {
  const Plan& plan = ledger.plan();
  std::optional<Tables> tables;
  if (folder) {
    tables.emplace(*folder, plan);
  }
  Counted counted;
  for (const PlannedCell& cell : plan.cells) {
    Ledger::Reader trials(ledger, counted.cells.size());
    Tally tally(plan.columns);
    for (std::uint64_t trial = 0; trial < cell.trials; ++trial) {
      const TrialResult result = trials.next();
      tally.add(result);
      if (tables) {
        tables->add_trial(result);
      }
    }
    Value& summary = counted.cells.emplace_back(Value::Table{{"keys", cell.keys}});
    tally.report(summary, cell.about);
    counted.metrics.push_back(tally.metric());
    counted.digest.add_all(summary["digest"].text());
    if (tables) {
      tables->end_cell(summary, tally);
    }
  }
  if (tables) {
    tables->finish();
  }
  return counted;
}

}  // namespace

Value summarize_sweep(const Ledger& ledger, const std::optional<std::string>& folder,
                      std::size_t threads) {
  const Plan& plan = ledger.plan();
  Counted counted = count_cells(ledger, folder);
  const std::vector<Pair> pairs = pairs_of(plan);
  Value::List differences(pairs.size());
  parallel_for(pairs.size(), threads, [&](std::size_t pair) {
    differences[pair] = compare(ledger, pairs[pair], counted.metrics);
  });

  Value summary = plan.head;
  summary["identity"] = plan.identity();
  summary["axes"] = Value::list_of(plan.axes);
  summary["digest"] = to_hex(counted.digest.value());
  for (const char* name : {"trials", "agent_steps", "degraded", "unfinished"}) {
    std::uint64_t total = 0;
    for (const Value& cell : counted.cells) {
      total += count_of(cell, name);
    }
    summary[name] = total;
  }
  summary["seconds"] = ledger.effort().seconds;
  summary["retries"] = ledger.effort().retries;
  summary["cells"] = std::move(counted.cells);
  summary["compare"] = plan.compare.empty() ? Value() : plan.compare;
  summary["differences"] = std::move(differences);
  const Anova test = anova(counted.metrics);
  summary["anova"] = Value::Table{{"f", test.f}, {"p", test.p}};
  return summary;
}

}  // namespace muster
