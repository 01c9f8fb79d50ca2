#include "results/storage/reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <limits>

#include "base/error.h"
#include "base/files.h"
#include "results/storage/csv.h"

namespace muster {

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

double number_or_nan(const Value& value) {
  return value.is_number() ? value.number() : std::numeric_limits<double>::quiet_NaN();
}

std::vector<std::string> texts_of(const Value& list) {
  std::vector<std::string> texts;
  std::ranges::transform(list.list(), std::back_inserter(texts), &Value::text);
  return texts;
}

}  // namespace muster
