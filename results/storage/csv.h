#pragma once

#include <cstdio>
#include <istream>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/value.h"

namespace muster {

/// The version of summary.json, the CSV files and the journal.
constexpr int kResultsFormat = 1;

/// Text as it is, and anything else as TOML.
std::string plain_text(const Value& value);

/// One field. Text that a spreadsheet would take for a formula gets a leading apostrophe, and a
/// number that is not finite is left out.
std::string csv_field(const Value& value);

/// The next row that is not blank; none at the end of the file. It forgives what a spreadsheet adds
/// in saving, by leaving out quotes, spaces, carriage returns and a byte-order mark.
std::vector<std::string> read_csv_row(std::istream& file);

/// Nothing unless the whole field is a number.
std::optional<double> csv_number(const std::string& field);

/// A CSV file that grows row by row. Its last column is the format version. Every failure throws
/// std::system_error that names the file.
class CsvFile {
 public:
  CsvFile(std::string path, const std::vector<std::string>& header);

  /// `fields` are ready for the file, each with its comma after it.
  void add_row(std::string_view fields);
  void flush();
  /// Waits until the rows are on the disk.
  void finish();

 private:
  void write(std::string_view text);
  void require(bool success) const;

  std::string path_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
};

}  // namespace muster
