#include "results/storage/csv_reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/spirit/home/x3.hpp>
#include <charconv>
#include <cstring>

#include "base/error.h"

namespace muster {
namespace {

constexpr std::string_view kSpreadsheetAdvice =
    "If a spreadsheet has saved it, save it again with commas, decimal points and LF or CRLF line "
    "ends";

/// One record of RFC 4180.
bool parse_record(const std::string& text, std::vector<std::string>& fields) {
  namespace x3 = boost::spirit::x3;
  static const auto quoted = '"' >> *(~x3::char_('"') | ("\"\"" >> x3::attr('"'))) >> '"';
  static const auto field = x3::rule<class Field, std::string>() = quoted | *~x3::char_(",\"\r");
  fields.clear();
  return x3::parse(text.begin(), text.end(),
                   -x3::lit("\xEF\xBB\xBF") >> field % ',' >> -x3::lit('\r') >> x3::eoi, fields);
}

}  // namespace

CsvReader::CsvReader(std::string path) : path_(std::move(path)), file_(path_) {
  if (!file_) {
    throw InputError(
        fmt::format("cannot read {}, so its folder is damaged: {}", path_, std::strerror(errno)));
  }
  if (!read_fields(header_)) {
    reject("it is empty");
  }
  last_column_ = column("format_version");
}

std::size_t CsvReader::column(std::string_view name) const {
  const auto found = std::ranges::find(header_, name);
  if (found == header_.end()) {
    reject(fmt::format("its first line names no column {}. {}", name, kSpreadsheetAdvice));
  }
  return found - header_.begin();
}

bool CsvReader::next() {
  const bool found = read_fields(row_);
  rows_read_ += found ? 1 : 0;
  return found;
}

bool CsvReader::next_whole() {
  if (!next()) {
    return false;
  }
  if (row_.size() > header_.size()) {
    reject(fmt::format("row {} has too many fields. {}", rows_read_, kSpreadsheetAdvice));
  }
  if (!is_whole()) {
    reject(fmt::format("row {} is cut short", rows_read_));
  }
  return true;
}

void CsvReader::reject(std::string_view cause) const {
  throw InputError(fmt::format("{} is damaged: {}", path_, cause));
}

/// Passes over blank rows. A row that is not CSV comes back as one field.
bool CsvReader::read_fields(std::vector<std::string>& fields) {
  std::string record;
  bool in_quotes = false;
  for (std::string line; std::getline(file_, line);) {
    record += line;
    in_quotes ^= std::ranges::count(line, '"') % 2 == 1;
    if (in_quotes && file_.peek() != EOF) {
      record += '\n';
      continue;
    }
    if (!parse_record(record, fields)) {
      fields = {record};
    }
    if (record.find_first_not_of(",\" \t\r") != std::string::npos) {
      return true;
    }
    record.clear();
  }
  return false;
}

std::optional<double> csv_number(std::string_view field) {
  double number = 0;
  const auto [stop, error] = std::from_chars(field.begin(), field.end(), number);
  return error == std::errc() && stop == field.end() ? std::optional(number) : std::nullopt;
}

}  // namespace muster
