#include "results/trial_rows.h"

#include <algorithm>
#include <fstream>
#include <vector>

#include "model/error.h"
#include "model/limits.h"
#include "results/csv.h"

namespace muster {

std::map<std::uint64_t, TrialRow> read_trial_rows(const std::string& folder,
                                                  const std::set<std::uint64_t>& trials) {
  const std::string path = folder + "/trials.csv";
  std::ifstream file(path);
  const std::vector<std::string> header = read_csv_row(file);
  if (header.empty()) {
    return {};
  }
  const std::size_t digest = std::ranges::find(header, "digest") - header.begin();
  if (digest == header.size() || digest < 3 || header[0] != "trial" || header[1] != "status") {
    throw InputError(path + " does not start with a run's columns, trial,status,...,digest");
  }
  std::map<std::uint64_t, TrialRow> rows;
  while (rows.size() < trials.size() && file) {
    const std::vector<std::string> fields = read_csv_row(file);
    const double trial = fields.size() == header.size() ? csv_number(fields[0]).value_or(-1) : -1;
    if (trial >= 0 && trial < limits::kTrials &&
        trials.contains(static_cast<std::uint64_t>(trial))) {
      TrialRow& row = rows[static_cast<std::uint64_t>(trial)];
      row = {.status = fields[1], .digest = fields[digest]};
      row.metric = csv_number(fields[2]).value_or(row.metric);
    }
  }
  return rows;
}

}  // namespace muster
