#include "results/storage/trial_rows.h"

#include <algorithm>
#include <fstream>
#include <vector>

#include "base/error.h"
#include "base/limits.h"
#include "results/storage/cell_folder.h"
#include "results/storage/csv.h"

namespace muster {
namespace {

/// The fields that start the cell's rows of trials.csv.
std::vector<std::string> keys_of(const CellPlace& place) {
  std::ifstream file(place.sweep + "/cells.csv");
  const std::vector<std::string> header = read_csv_row(file);
  const auto end = std::ranges::find(header, "setting") - header.begin();
  for (auto row = read_csv_row(file); !row.empty(); row = read_csv_row(file)) {
    if (row[0] == place.cell && row.size() == header.size() && end > 0) {
      return {row.begin() + 1, row.begin() + end};
    }
  }
  throw InputError(place.sweep + "/cells.csv has no row for cell " + place.cell);
}

}  // namespace

std::map<std::uint64_t, TrialRow> read_trial_rows(const std::string& folder,
                                                  const std::set<std::uint64_t>& trials) {
  const std::optional<CellPlace> place = place_of_cell(folder);
  const std::vector<std::string> keys = place ? keys_of(*place) : std::vector<std::string>();
  const std::string path = (place ? place->sweep : folder) + "/trials.csv";
  std::ifstream file(path);
  const std::vector<std::string> header = read_csv_row(file);
  if (header.empty()) {
    return {};
  }
  const std::size_t first = keys.size();
  const std::size_t digest = std::ranges::find(header, "digest") - header.begin();
  if (digest == header.size() || digest < first + 3 || header[first] != "trial" ||
      header[first + 1] != "status") {
    throw InputError(path + " does not start with a run's columns, trial,status,...,digest");
  }
  std::map<std::uint64_t, TrialRow> rows;
  while (rows.size() < trials.size() && file) {
    const std::vector<std::string> fields = read_csv_row(file);
    const bool ours =
        fields.size() == header.size() && std::equal(keys.begin(), keys.end(), fields.begin());
    const double trial = ours ? csv_number(fields[first]).value_or(-1) : -1;
    if (trial >= 0 && trial < limits::kTrials &&
        trials.contains(static_cast<std::uint64_t>(trial))) {
      TrialRow& row = rows[static_cast<std::uint64_t>(trial)];
      row = {.status = fields[first + 1], .digest = fields[digest]};
      row.metric = csv_number(fields[first + 2]).value_or(row.metric);
    }
  }
  return rows;
}

}  // namespace muster
