#pragma once

#include <cstdio>
#include <memory>
#include <string>
#include <vector>

#include "base/value.h"

namespace muster {

/// Text as it is, and anything else as TOML.
std::string plain_text(const Value& value);

/// One field. Text that a spreadsheet would take for a formula gets a leading apostrophe, and a
/// number that is not finite is left out.
std::string csv_field(const Value& value);

/// A CSV file that grows row by row. Its last column is the format version. Every failure throws
/// std::system_error that names the file.
class CsvFile {
 public:
  CsvFile(std::string path, const std::vector<std::string>& header);

  /// `fields` are ready for the file, each with its comma after it.
  void add_row(std::string_view fields);
  void flush();
  /// Waits until the rows are on the disk, and closes the file.
  void finish();

 private:
  void write(std::string_view text);
  void require(bool success) const;

  std::string path_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
};

}  // namespace muster
