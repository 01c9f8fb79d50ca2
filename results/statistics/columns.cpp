#include "results/statistics/columns.h"

#include <fmt/format.h>

#include <algorithm>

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

std::vector<Column> count_columns(bool /*with_bytes*/) {
  std::vector<Column> columns{count_column("steps", &TrialResult::steps),
                              count_column("messages_sent", &TrialResult::messages_sent)};
  for (std::size_t fate = 0; fate < kFateNames.size(); ++fate) {
    columns.push_back(
        count_column(fate == 0 ? "messages_delivered" : fmt::format("dropped_{}", kFateNames[fate]),
                     [fate](const TrialResult& result) { return result.fates[fate]; }));
  }
  return columns;
}

bool is_radio_column(const std::string& name) {
  static const std::vector<Column> counts = count_columns(true);
  return name != "steps" && std::ranges::count(counts, name, &Column::name) > 0;
}

}  // namespace muster
