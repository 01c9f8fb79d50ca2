#include "results/storage/curve_rows.h"

#include <fmt/format.h>

#include <cmath>

#include "results/statistics/statistics.h"
#include "results/storage/csv_reader.h"

namespace muster {
namespace {

double number_in(const CsvReader& file, std::string_view column) {
  const std::string& field = file.row()[file.column(column)];
  const std::optional<double> number = csv_number(field);
  // An estimate is empty where it is not known.
  if (!number && (!field.empty() || column == "cell" || column == "tick")) {
    file.reject(
        fmt::format("the {} \"{}\" in row {} is no number", column, field, file.rows_read()));
  }
  return number.value_or(kUnknown);
}

}  // namespace

std::vector<std::vector<float>> read_curves(const std::string& folder, std::size_t cells) {
  std::vector<std::vector<float>> curves(cells);
  CsvReader file(folder + "/curve.csv");
  while (file.next_whole()) {
    const double cell = number_in(file, "cell");
    if (std::isnan(cell) || cell < 0 || cell >= static_cast<double>(cells)) {
      file.reject(fmt::format("summary.json has no cell {}", cell));
    }
    for (const char* column : {"tick", "mean", "low", "high"}) {
      curves[static_cast<std::size_t>(cell)].push_back(static_cast<float>(number_in(file, column)));
    }
  }
  return curves;
}

}  // namespace muster
