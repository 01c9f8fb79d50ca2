#include "results/reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>
#include <limits>

#include "model/error.h"
#include "model/files.h"
#include "results/csv.h"

namespace muster {
namespace {

constexpr double kUnknown = std::numeric_limits<double>::quiet_NaN();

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
    numbers[column] = number.value_or(kUnknown);
  }
  return numbers;
}

}  // namespace

Value read_summary(const std::string& folder) {
  const std::string path = folder + "/summary.json";
  if (!std::filesystem::exists(path)) {
    throw InputError(std::filesystem::exists(folder + "/journal")
                         ? folder +
                               " is unfinished; complete it with --resume, or with `muster merge`"
                         : folder + " holds no results; make them with --out");
  }
  return read_versioned_json(path);
}

Value read_curves(const std::string& folder, std::size_t cells) {
  Value::List curves(cells, Value::List());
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
    const auto [cell, tick, mean, low, high] = curve_numbers(row, path);
    if (cell >= 0 && cell < static_cast<double>(cells)) {
      curves[static_cast<std::size_t>(cell)].list().emplace_back(
          Value::List{tick, mean, low, high});
    }
  }
  return curves;
}

Value read_versioned_json(const std::string& path) {
  Value document = parse_json(read_file(path), path);
  const Value* version = document.find("format_version");
  if (version == nullptr || !version->is_number()) {
    throw InputError(path + " is not Muster's: it has no format_version");
  }
  if (version->number() > kResultsFormat) {
    throw InputError(fmt::format("{} has format version {}; this Muster reads up to {}", path,
                                 version->number(), kResultsFormat));
  }
  return document;
}

const Value& member(const Value& table, std::string_view name) {
  const Value* found = table.find(name);
  if (found == nullptr) {
    throw InputError(fmt::format("\"{}\" is missing", name));
  }
  return *found;
}

std::size_t count_of(const Value& table, std::string_view name) {
  return static_cast<std::size_t>(member(table, name).integer());
}

double number_or_nan(const Value& value) { return value.is_number() ? value.number() : kUnknown; }

std::vector<std::string> texts_of(const Value& list) {
  std::vector<std::string> texts;
  std::ranges::transform(list.list(), std::back_inserter(texts), &Value::text);
  return texts;
}

}  // namespace muster
