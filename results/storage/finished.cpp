#include "results/storage/finished.h"

#include <fmt/format.h>

#include <charconv>
#include <filesystem>

#include "base/digest.h"
#include "base/files.h"
#include "results/storage/csv_reader.h"

namespace muster {
namespace {

namespace fs = std::filesystem;

Value read_summary_document(const std::string& folder) {
  const std::string path = folder + "/summary.json";
  if (!fs::exists(path)) {
    throw InputError(fs::exists(folder + "/journal")
                         ? folder +
                               " is unfinished; complete it with --resume, or with `muster merge`"
                         : folder + " holds no results; make them with --out");
  }
  return read_versioned_json(path);
}

bool is_reproduction(const Value& document) {
  const Value* kind = document.find("kind");
  return kind != nullptr && *kind == "reproduction";
}

void require_rows(const CsvReader& file, std::uint64_t expected) {
  if (file.rows_read() != expected) {
    file.reject(
        fmt::format("it has {} rows, where summary.json counts {}", file.rows_read(), expected));
  }
}

void check_row_count(const std::string& path, std::optional<std::uint64_t> expected) {
  CsvReader file(path);
  while (file.next_whole()) {
  }
  require_rows(file, expected.value_or(file.rows_read()));
}

/// A cell's digest is the hash of its rows' digests, in their order.
void check_trials(const std::string& path, const Summary& summary) {
  CsvReader file(path);
  const std::size_t column = file.column("digest");
  bool same_trials = true;
  for (const CellSummary& cell : summary.cells) {
    Digest digest;
    for (std::uint64_t trial = 0; trial < cell.trials && file.next_whole(); ++trial) {
      const std::string& digits = file.row()[column];
      std::uint64_t number = 0;
      std::from_chars(digits.data(), digits.data() + digits.size(), number, 16);
      digest.add(number);
    }
    same_trials = same_trials && to_hex(digest.value()) == cell.digest;
  }
  while (file.next_whole()) {
  }
  require_rows(file, summary.trials);
  if (!same_trials) {
    file.reject("its digests are not those of summary.json; was it sorted, edited or replaced?");
  }
}

}  // namespace

Summary read_summary(const std::string& folder) {
  const Value document = read_summary_document(folder);
  if (is_reproduction(document)) {
    throw InputError(folder + " holds a reproduction; each experiment has a folder inside it");
  }
  return blaming_damage(folder + "/summary.json", [&] { return summary_from(document); });
}

std::optional<ReproductionSummary> read_reproduction(const std::string& folder) {
  const Value document = read_summary_document(folder);
  if (!is_reproduction(document)) {
    return std::nullopt;
  }
  return blaming_damage(folder + "/summary.json",
                        [&] { return from_value<ReproductionSummary>(document); });
}

void check_finished(const std::string& folder, const Summary& summary) {
  if (!fs::exists(folder + "/scenario.toml")) {
    throw InputError(folder + " is damaged: scenario.toml is missing");
  }
  if (!summary.cells.front().facts.empty()) {
    return;
  }
  check_trials(folder + "/trials.csv", summary);
  check_row_count(folder + "/curve.csv", summary.curve_rows);
  if (summary.kind == "sweep") {
    check_row_count(folder + "/cells.csv", summary.cells.size());
  }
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

}  // namespace muster
