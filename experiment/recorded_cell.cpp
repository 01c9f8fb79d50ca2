#include "experiment/recorded_cell.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "base/error.h"
#include "experiment/labels.h"
#include "results/storage/cell_folder.h"
#include "results/storage/finished.h"
#include "results/storage/folder.h"
#include "results/text/text.h"

namespace muster {
namespace {

namespace fs = std::filesystem;

/// Each cell's keys; none if the folder holds no sweep.
std::vector<Value::Table> swept_keys(const std::string& folder) {
  std::vector<Value::Table> keys;
  if (fs::exists(plan_path(folder))) {
    const Plan plan = read_plan(plan_path(folder));
    if (plan.kind == "sweep") {
      std::ranges::transform(plan.cells, std::back_inserter(keys), &PlannedCell::keys);
    }
  } else if (fs::exists(folder + "/summary.json") && !read_reproduction(folder)) {
    const Summary summary = read_summary(folder);
    if (summary.kind == "sweep") {
      std::ranges::transform(summary.cells, std::back_inserter(keys), &CellSummary::keys);
    }
  }
  return keys;
}

std::vector<std::size_t> cells_named(const std::vector<Value::Table>& keys,
                                     const std::string& choice) {
  const bool by_keys = choice.find('=') != std::string::npos;
  const Value::Table conditions = by_keys ? parse_conditions(choice) : Value::Table();
  std::vector<std::size_t> cells;
  for (std::size_t cell = 0; cell < keys.size(); ++cell) {
    if (by_keys ? meets(keys[cell], conditions)
                : choice.empty() || choice == std::to_string(cell)) {
      cells.push_back(cell);
    }
  }
  return cells;
}

std::string listing(const std::vector<Value::Table>& keys, const std::vector<std::size_t>& cells) {
  constexpr std::size_t kMostListed = 20;
  std::vector<TextRow> rows;
  for (std::size_t place = 0; place < std::min(cells.size(), kMostListed); ++place) {
    rows.push_back({std::to_string(cells[place]), describe_keys(keys[cells[place]])});
  }
  std::string text = text_table(rows);
  text.pop_back();
  return cells.size() > kMostListed ? text + "\n  ..." : text;
}

}  // namespace

std::string recorded_folder(const std::string& path, const std::string& choice) {
  const std::vector<Value::Table> keys = swept_keys(path);
  if (keys.empty()) {
    if (!choice.empty()) {
      throw InputError(fmt::format("--cell needs the folder of a sweep, and {} is none", path));
    }
    return path;
  }
  if (!fs::exists(cells_folder(path))) {
    throw InputError(path + " holds no recordings; `muster sweep --out DIR --record N` makes them");
  }
  const std::vector<std::size_t> cells = cells_named(keys, choice);
  if (cells.size() != 1) {
    throw InputError(
        fmt::format("{} has {}{}. Name one with --cell NUMBER or --cell KEY=VALUE,...\n{}", path,
                    counted(cells.size(), "cell"), choice.empty() ? "" : " with " + choice,
                    listing(keys, cells.empty() ? cells_named(keys, "") : cells)));
  }
  return cell_folder(path, cells.front());
}

}  // namespace muster
