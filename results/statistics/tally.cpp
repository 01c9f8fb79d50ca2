#include "results/statistics/tally.h"

#include <algorithm>
#include <cmath>

#include "results/storage/reader.h"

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

Tally::Tally(std::vector<std::string> columns)
    : columns_(std::move(columns)), moments_(columns_.size() + 1) {
  columns_.emplace_back("steps");
}

void Tally::add(const TrialResult& result) {
  for (std::size_t column = 0; column + 1 < moments_.size(); ++column) {
    moments_[column].add(result.values.at(column));
  }
  moments_.back().add(result.steps);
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
  std::ranges::transform(fates_, result.fates, fates_.begin(), std::plus());
}

void Tally::report(Value& summary, const Value& about) const {
  for (const auto& [name, value] : about.table()) {
    summary[name] = value;
  }
  Value columns;
  for (std::size_t column = 0; column < columns_.size(); ++column) {
    columns[columns_[column]] = estimate(moments_[column]);
  }
  summary["trials"] = metric().count();
  summary["mean"] = metric().mean();
  summary["ci95"] = columns[columns_.front()]["ci95"];
  summary["sd"] = std::sqrt(metric().variance());
  summary["digest"] = to_hex(digest_.value());
  summary["agent_steps"] = steps_ * count_of(about, "agents");
  summary["degraded"] = degraded_;
  summary["unfinished"] = unfinished_;
  summary["columns"] = std::move(columns);
  summary["messages"] = messages();
}

Value Tally::messages() const {
  Value dropped;
  for (std::size_t fate = 1; fate < fates_.size(); ++fate) {
    dropped[kFateNames[fate]] = fates_[fate];
  }
  return Value::Table{{"sent", messages_sent_}, {"delivered", fates_[0]}, {"dropped", dropped}};
}

std::vector<CurvePoint> Tally::curve(std::size_t stride) const {
  const auto count = static_cast<double>(metric().count());
  const double width = interval_width(metric().count());
  std::vector<CurvePoint> points;
  for (const Sums& sums : curve_) {
    const double mean = sums.values / count;
    const double variance = std::max(sums.squares - mean * sums.values, 0.0) / (count - 1);
    const double margin = width * std::sqrt(variance / count);
    points.push_back({points.size() * stride, mean, mean - margin, mean + margin});
  }
  return points;
}

}  // namespace muster
