#include "results/reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <filesystem>
#include <fstream>
#include <limits>

#include "model/error.h"
#include "model/files.h"
#include "results/csv.h"

namespace muster {
namespace {

constexpr double kUnknown = std::numeric_limits<double>::quiet_NaN();

/// The next row, whose quoted fields may hold line ends.
bool read_row(std::istream& file, std::string& row) {
  std::getline(file, row);
  for (std::string more; std::ranges::count(row, '"') % 2 == 1 && std::getline(file, more);) {
    row += more;
  }
  return !file.fail();
}

/// Cell, tick, mean, low and high.
std::array<double, 5> leading_numbers(std::string_view row) {
  std::array<double, 5> numbers{};
  for (double& number : numbers) {
    number = kUnknown;
    const std::string_view field = row.substr(0, row.find(','));
    std::from_chars(field.begin(), field.end(), number);
    row.remove_prefix(std::min(row.size(), field.size() + 1));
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
  std::ifstream file(folder + "/curve.csv");
  for (std::string row; read_row(file, row);) {
    const auto [cell, tick, mean, low, high] = leading_numbers(row);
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
