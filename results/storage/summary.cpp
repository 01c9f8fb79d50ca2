#include "results/storage/summary.h"

#include <algorithm>

#include "results/statistics/comparisons.h"

namespace muster {
namespace {

void require(bool condition, const char* complaint) {
  if (!condition) {
    throw InputError(complaint);
  }
}

void check_places(const Summary& summary) {
  const std::size_t cells = summary.cells.size();
  require(cells > 0, "it has no cells");
  for (const CellSummary& cell : summary.cells) {
    require(!cell.facts.empty() || (cell.trials > 0 && !cell.columns.empty()),
            "a cell has no trials or no columns");
  }
  std::vector<std::size_t> places;
  for (const Difference& difference : summary.differences) {
    places.insert(places.end(), {difference.cell, difference.baseline});
  }
  for (const std::vector<std::size_t>& group : summary.identical) {
    places.insert(places.end(), group.begin(), group.end());
  }
  if (summary.reproduction) {
    std::ranges::transform(summary.reproduction->values, std::back_inserter(places),
                           &PublishedValue::cell);
  }
  require(places.empty() || std::ranges::max(places) < cells, "it names a cell that it lacks");
}

}  // namespace

Value to_value(const Summary& summary) {
  if (summary.kind != "run") {
    return members_to_value(summary);
  }
  Value run = members_to_value<Overview>(summary);
  Value cell = to_value(summary.cells.front());
  for (auto& [name, value] : cell.table()) {
    if (name != "keys" && name != "facts") {
      run[name] = std::move(value);
    }
  }
  return run;
}

Summary summary_from(const Value& document) {
  auto summary = from_value<Summary>(document);
  require(summary.kind == "run" || summary.kind == "sweep", "its kind is neither run nor sweep");
  if (summary.kind == "run") {
    summary.cells = {from_value<CellSummary>(document)};
  }
  check_places(summary);
  // Release 0.1.0 gave p-values to lower bounds.
  mark_comparisons(summary);
  return summary;
}

}  // namespace muster
