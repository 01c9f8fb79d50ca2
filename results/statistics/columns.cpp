#include "results/statistics/columns.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"

namespace muster {
namespace {

template <class Count>
Column count_column(std::string name, Count count) {
  return {std::move(name), [count](const TrialResult& result) {
            return static_cast<double>(std::invoke(count, result));
          }};
}

}  // namespace

Column domain_column(const std::string& name, const std::vector<std::string>& of_the_cell) {
  const std::size_t place = std::ranges::find(of_the_cell, name) - of_the_cell.begin();
  return {name, [place, has = place < of_the_cell.size()](const TrialResult& result) {
            return has ? std::optional(result.values.at(place)) : std::nullopt;
          }};
}

std::vector<Column> count_columns(bool with_bytes) {
  std::vector<Column> columns{count_column("steps", &TrialResult::steps),
                              count_column("messages_sent", &TrialResult::messages_sent)};
  for (std::size_t fate = 0; fate < kFateNames.size(); ++fate) {
    columns.push_back(
        count_column(fate == 0 ? "messages_delivered" : fmt::format("dropped_{}", kFateNames[fate]),
                     [fate](const TrialResult& result) { return result.fates[fate]; }));
  }
  if (with_bytes) {
    columns.insert(columns.end(),
                   {count_column("bytes_sent", &TrialResult::bytes_sent),
                    count_column("bytes_delivered", &TrialResult::bytes_delivered),
                    count_column("ticks_without_coordinator", &TrialResult::coordinator_absent)});
  }
  return columns;
}

bool is_communication_column(const std::string& name) {
  static const std::vector<Column> counts = count_columns(true);
  return name != "steps" && std::ranges::count(counts, name, &Column::name) > 0;
}

Column log_column(const std::string& name) {
  return {fmt::format("{}{}", kLogPrefix, name), [name](const TrialResult& result) {
            const auto found = std::ranges::find(result.logs, name, &LogMean::name);
            return found == result.logs.end() ? std::nullopt : std::optional(found->mean);
          }};
}

bool LogNames::add(const TrialResult& result) {
  const std::size_t before = names_.size();
  for (const LogMean& log : result.logs) {
    if (names_.size() == kMost && !names_.contains(log.name)) {
      throw PolicyError(fmt::format(
          "\"{}\" is one more than the {} names that the trials of a result may log; each becomes "
          "a column, so keep numbers out of them",
          log.name, kMost));
    }
    names_.insert(log.name);
  }
  return names_.size() > before;
}

std::vector<Column> LogNames::columns() const {
  std::vector<Column> columns;
  std::ranges::transform(names_, std::back_inserter(columns), log_column);
  return columns;
}

}  // namespace muster
