#include "results/statistics/tally.h"

#include <algorithm>
#include <cmath>

namespace muster {

void TrialOrder::add(TrialResult result) {
  const std::uint64_t trial = result.trial;
  early_.emplace(trial, std::move(result));
}

std::optional<TrialResult> TrialOrder::pop() {
  if (early_.empty() || early_.begin()->first != next_) {
    return std::nullopt;
  }
  ++next_;
  return std::move(early_.extract(early_.begin()).mapped());
}

Tally::Tally(const Plan& plan, std::size_t cell)
    : cell_(plan.cells[cell]),
      counts_bytes_(plan.counts_bytes),
      columns_(plan.columns_of(cell)),
      moments_(columns_.size()) {}

void Tally::add(const TrialResult& result) {
  for (std::size_t column = 0; column < columns_.size(); ++column) {
    if (const std::optional<double> number = columns_[column].read(result)) {
      moments_[column].add(*number);
    }
  }
  for (const LogMean& log : result.logs) {
    logs_[log.name].add(log.mean);
  }
  curve_.resize(std::max(curve_.size(), result.curve.size()));
  for (std::size_t point = 0; point < result.curve.size(); ++point) {
    const double value = result.curve[point];
    curve_[point].values += value;
    curve_[point].squares += value * value;
  }
  digest_.add(result.digest);
  steps_ += result.steps;
  degraded_ += result.degraded ? 1 : 0;
  unfinished_ += result.finished ? 0 : 1;
  messages_sent_ += result.messages_sent;
  bytes_sent_ += result.bytes_sent;
  bytes_delivered_ += result.bytes_delivered;
  coordinator_absent_ += result.coordinator_absent;
  std::ranges::transform(fates_, result.fates, fates_.begin(), std::plus());
}

CellSummary Tally::summary() const {
  CellSummary cell{cell_.about,
                   Totals{.trials = metric().count(),
                          .digest = to_hex(digest_.value()),
                          .agent_steps = steps_ * cell_.about.agents,
                          .degraded = degraded_,
                          .unfinished = unfinished_},
                   estimate(metric()), cell_.keys};
  cell.sd = std::sqrt(metric().variance());
  cell.skewness = metric().skewness();
  for (std::size_t column = 0; column < columns_.size(); ++column) {
    if (const Moments& sample = moments_[column]; sample.count() > 0) {
      cell.columns.emplace_back(columns_[column].name,
                                ColumnMean{estimate(sample), sample.count()});
    }
  }
  for (const auto& [name, sample] : logs_) {
    cell.columns.emplace_back(std::string(kLogPrefix) + name,
                              ColumnMean{estimate(sample), sample.count()});
  }
  cell.messages = {.sent = messages_sent_, .delivered = fates_[0]};
  for (std::size_t fate = 1; fate < fates_.size(); ++fate) {
    cell.messages.dropped.emplace_back(kFateNames[fate], fates_[fate]);
  }
  if (counts_bytes_) {
    cell.messages.bytes_sent = bytes_sent_;
    cell.messages.bytes_delivered = bytes_delivered_;
  }
  if (counts_bytes_ && cell_.has_coordinator) {
    cell.without_coordinator =
        static_cast<double>(coordinator_absent_) / static_cast<double>(steps_);
  }
  return cell;
}

std::vector<CurvePoint> Tally::curve() const {
  const auto count = static_cast<double>(metric().count());
  const double width = interval_width(metric().count());
  std::vector<CurvePoint> points;
  for (const Sums& sums : curve_) {
    const double mean = sums.values / count;
    const double variance = std::max(sums.squares - mean * sums.values, 0.0) / (count - 1);
    const double margin = width * std::sqrt(variance / count);
    points.push_back({points.size() * cell_.curve_stride, mean, mean - margin, mean + margin});
  }
  return points;
}

}  // namespace muster
