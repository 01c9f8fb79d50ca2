#include "results/statistics/ranking.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "results/storage/csv.h"

namespace muster {
namespace {

/// A policy's geometric mean, as its logarithm.
struct Score {
  std::string policy;
  std::vector<std::size_t> cells;
  double logarithm = kUnknown;
  /// Each trial's first-order effect on the logarithm (the delta method). Trials of one number
  /// share their seed across tasks and policies, so their effects are added up.
  std::vector<double> effects;
  bool cut_off = false;
  std::string remark;  ///< Why it gets no rank.
};

std::vector<Score> list_policies(const Summary& summary) {
  std::vector<Score> scores;
  for (std::size_t cell = 0; cell < summary.cells.size(); ++cell) {
    const Value* label = find_named(summary.cells[cell].keys, "policy");
    const std::string policy = label != nullptr ? plain_text(*label) : summary.cells[cell].policy;
    auto score = std::ranges::find(scores, policy, &Score::policy);
    if (score == scores.end()) {
      score = scores.insert(score, {.policy = policy});
    }
    score->cells.push_back(cell);
  }
  return scores;
}

std::size_t count_tasks(const Summary& summary) {
  std::set<std::string> tasks;
  for (const CellSummary& cell : summary.cells) {
    Value::Table keys = cell.keys;
    std::erase_if(keys, [](const auto& key) { return key.first == "policy"; });
    tasks.insert(to_toml(keys));
  }
  return tasks.size();
}

void measure(const StoredTrials& stored, const Summary& summary, std::size_t tasks, Score& score) {
  const auto any_cell = [&](const auto& test) {
    return std::ranges::any_of(score.cells, [&](std::size_t c) { return test(summary.cells[c]); });
  };
  if (score.cells.size() < tasks) {
    score.remark = fmt::format("ran {} of the {} tasks", score.cells.size(), tasks);
    return;
  }
  if (any_cell([](const CellSummary& cell) { return !(cell.mean > 0); })) {
    score.remark = "has a mean that is not above 0";
    return;
  }
  score.cut_off = any_cell([](const CellSummary& cell) { return cell.unfinished > 0; });
  if (score.cut_off) {
    score.remark =
        summary.higher_is_better ? "trials were cut off" : "a lower bound: trials were cut off";
  } else if (any_cell([](const CellSummary& cell) { return cell.bound; })) {
    score.remark = "a bound: it sees everything";
  }
  score.logarithm = 0;
  for (const std::size_t place : score.cells) {
    const CellSummary& cell = summary.cells[place];
    score.logarithm += std::log(cell.mean) / static_cast<double>(tasks);
    score.effects.resize(std::max<std::size_t>(score.effects.size(), cell.trials));
    StoredTrials::Reader trials(stored, place);
    for (std::uint64_t trial = 0; trial < cell.trials; ++trial) {
      score.effects[trial] +=
          (trials.next().values.at(0) / cell.mean - 1) / static_cast<double>(tasks * cell.trials);
    }
  }
}

/// The geometric mean of `score` over that of `reference`.
Estimate ratio(const Score& score, const Score& reference) {
  const std::size_t trials = std::max(score.effects.size(), reference.effects.size());
  const auto effect = [](const Score& of, std::size_t trial) {
    return trial < of.effects.size() ? of.effects[trial] : 0;
  };
  Moments effects;
  for (std::size_t trial = 0; trial < trials; ++trial) {
    effects.add(effect(score, trial) - effect(reference, trial));
  }
  const double error = effects.error() * static_cast<double>(trials);
  const double margin = score.cut_off ? kUnknown : interval_width(trials) * error;
  const double gap = score.logarithm - reference.logarithm;
  return {std::exp(gap), {std::exp(gap - margin), std::exp(gap + margin)}};
}

}  // namespace

void rank_policies(const StoredTrials& stored, const Summary& summary, Benchmark& benchmark) {
  benchmark.tasks = count_tasks(summary);
  std::vector<Score> scores = list_policies(summary);
  for (Score& score : scores) {
    measure(stored, summary, benchmark.tasks, score);
  }
  std::ranges::stable_sort(scores, {}, [&](const Score& score) {
    const double loss = summary.higher_is_better ? -score.logarithm : score.logarithm;
    return std::pair(!score.remark.empty(), std::isnan(loss) ? HUGE_VAL : loss);
  });
  const Score& first = scores.front();
  for (const Score& score : scores) {
    Standing standing{ratio(score, {.logarithm = 0}), score.policy};
    standing.remark = score.remark;
    if (score.remark.empty()) {
      standing.rank = benchmark.ranking.size() + 1;
    }
    if (first.remark.empty()) {
      standing.ratio = ratio(score, first);
    }
    benchmark.ranking.push_back(std::move(standing));
  }
}

}  // namespace muster
