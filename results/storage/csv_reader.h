#pragma once

#include <cstdint>
#include <fstream>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace muster {

/// Reads a CSV file that Muster wrote, row by row. It forgives what a spreadsheet adds in saving:
/// quotes, carriage returns, blank rows, more columns and a byte-order mark.
class CsvReader {
 public:
  /// Reads the header. Throws InputError if the file is missing, or the header is not Muster's.
  explicit CsvReader(std::string path);

  const std::vector<std::string>& header() const { return header_; }
  /// Throws InputError if there is none of that name.
  std::size_t column(std::string_view name) const;

  /// Moves to the next row; false at the end of the file.
  bool next();
  /// The same, but it throws InputError unless the row is whole.
  bool next_whole();
  const std::vector<std::string>& row() const { return row_; }
  bool is_whole() const { return row_.size() == header_.size() && !row_[last_column_].empty(); }
  std::uint64_t rows_read() const { return rows_read_; }

  /// Throws InputError that calls the file damaged.
  [[noreturn]] void reject(std::string_view cause) const;

 private:
  bool read_fields(std::vector<std::string>& fields);

  std::string path_;
  std::ifstream file_;
  std::vector<std::string> header_;
  std::vector<std::string> row_;
  std::size_t last_column_ = 0;  ///< Of those that Muster wrote.
  std::uint64_t rows_read_ = 0;
};

/// Nothing unless the whole field is a number.
std::optional<double> csv_number(std::string_view field);

}  // namespace muster
