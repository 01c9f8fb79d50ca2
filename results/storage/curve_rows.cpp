#include "results/storage/curve_rows.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>
#include <limits>

#include "base/error.h"
#include "results/storage/csv.h"

namespace muster {
namespace {

constexpr std::array<std::string_view, 5> kCurveColumns{"cell", "tick", "mean", "low", "high"};

[[noreturn]] void reject_curves(const std::string& path, const std::string& cause) {
  throw InputError(fmt::format(
      "{}: {}. If a spreadsheet has saved it, save it again with commas and decimal points", path,
      cause));
}

/// One for each of the curve's columns. An estimate is empty where it is not known.
std::array<double, 5> curve_numbers(const std::vector<std::string>& row, const std::string& path) {
  std::array<double, 5> numbers{};
  for (std::size_t column = 0; column < numbers.size(); ++column) {
    const std::optional<double> number = csv_number(row[column]);
    if (!number && (column < 2 || !row[column].empty())) {
      reject_curves(path,
                    fmt::format("the {} \"{}\" is no number", kCurveColumns[column], row[column]));
    }
    numbers[column] = number.value_or(std::numeric_limits<double>::quiet_NaN());
  }
  return numbers;
}

}  // namespace

std::vector<std::vector<float>> read_curves(const std::string& folder, std::size_t cells) {
  std::vector<std::vector<float>> curves(cells);
  const std::string path = folder + "/curve.csv";
  if (!std::filesystem::exists(path)) {
    return curves;
  }
  std::ifstream file(path);
  const std::vector<std::string> header = read_csv_row(file);
  if (std::ranges::mismatch(kCurveColumns, header).in1 != kCurveColumns.end() ||
      header.back() != "format_version") {
    reject_curves(path, "its first line is not cell,tick,mean,low,high,...,format_version");
  }
  for (auto row = read_csv_row(file); !row.empty(); row = read_csv_row(file)) {
    if (row.size() != header.size()) {
      reject_curves(path, fmt::format("a row has {} fields, not {}", row.size(), header.size()));
    }
    const std::array<double, 5> numbers = curve_numbers(row, path);
    const double cell = numbers[0];
    if (cell >= 0 && cell < static_cast<double>(cells)) {
      std::vector<float>& curve = curves[static_cast<std::size_t>(cell)];
      curve.insert(curve.end(), numbers.begin() + 1, numbers.end());
    }
  }
  return curves;
}

}  // namespace muster
