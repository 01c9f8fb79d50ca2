#include "results/storage/trial_rows.h"

#include <cmath>
#include <filesystem>
#include <utility>

#include "base/limits.h"
#include "results/storage/cell_folder.h"
#include "results/storage/csv_reader.h"

namespace muster {

std::map<std::uint64_t, TrialRow> read_trial_rows(const std::string& folder,
                                                  const std::set<std::uint64_t>& trials) {
  const std::optional<CellPlace> place = place_of_cell(folder);
  const std::string path = (place ? place->sweep : folder) + "/trials.csv";
  if (!std::filesystem::exists(path) || std::filesystem::is_empty(path)) {
    return {};
  }
  CsvReader file(path);
  const std::size_t number = file.column("trial");
  const std::size_t status = file.column("status");
  const std::size_t digest = file.column("digest");
  if (status != number + 1 || digest <= status + 1) {
    file.reject("its columns are not in the order trial, status, the metric, ..., digest");
  }
  const std::string wanted_cell = place ? place->cell : "0";
  std::map<std::uint64_t, TrialRow> rows;
  std::size_t cell = 0;
  double previous = -1;
  while (rows.size() < trials.size() && file.next()) {
    const double trial = file.is_whole() ? csv_number(file.row()[number]).value_or(-1) : -1;
    if (std::isnan(trial) || trial < 0 || trial >= limits::kTrials) {
      continue;
    }
    // A sweep's cells follow each other, and each counts its trials from 0.
    cell += std::exchange(previous, trial) >= trial && place ? 1 : 0;
    if (trials.contains(static_cast<std::uint64_t>(trial)) && std::to_string(cell) == wanted_cell) {
      rows[static_cast<std::uint64_t>(trial)] = {
          .status = file.row()[status],
          .metric = csv_number(file.row()[status + 1]).value_or(0),
          .digest = file.row()[digest]};
    }
  }
  return rows;
}

}  // namespace muster
