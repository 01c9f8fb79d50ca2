#include "results/storage/csv.h"

#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <system_error>

namespace muster {

std::string plain_text(const Value& value) {
  return value.is<std::string>() ? value.text() : to_toml(value);
}

std::string csv_field(const Value& value) {
  if (value.empty() || (value.is_number() && !std::isfinite(value.number()))) {
    return {};
  }
  if (value.is<bool>()) {
    return value.flag() ? "TRUE" : "FALSE";  // R takes "true" for text.
  }
  std::string text = plain_text(value);
  if (!value.is_number() && text.find_first_of("=+-@\t\r") == 0) {
    text.insert(0, 1, '\'');
  }
  if (text.find_first_of(",\"\r\n") == std::string::npos) {
    return text;
  }
  std::string quoted = "\"";
  for (const char letter : text) {
    quoted.append(letter == '"' ? 2 : 1, letter);
  }
  return quoted + '"';
}

std::vector<std::string> read_csv_row(std::istream& file) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  std::vector<std::string> fields(1);
  bool quoted = false;
  for (std::string line; std::getline(file, line);) {
    line.erase(0, line.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0);
    for (const char letter : line) {
      if (letter == '"') {
        quoted = !quoted;
      } else if (letter == ',' && !quoted) {
        fields.emplace_back();
      } else if (letter != '\r' && letter != ' ') {
        fields.back() += letter;
      }
    }
    if (quoted) {
      continue;
    }
    if (!std::ranges::all_of(fields, &std::string::empty)) {
      return fields;
    }
    fields.resize(1);
  }
  return {};
}

std::optional<double> csv_number(const std::string& field) {
  double number = 0;
  const char* const end = field.data() + field.size();
  const auto [stop, error] = std::from_chars(field.data(), end, number);
  return error == std::errc() && stop == end ? std::optional(number) : std::nullopt;
}

CsvFile::CsvFile(std::string path, const std::vector<std::string>& header)
    : path_(std::move(path)), file_(std::fopen(path_.c_str(), "wbe"), std::fclose) {
  require(file_ != nullptr);
  for (const std::string& name : header) {
    write(csv_field(name) + ',');
  }
  write("format_version\n");
}

void CsvFile::add_row(std::string_view fields) {
  static const std::string last_field = std::to_string(kResultsFormat) + '\n';
  write(fields);
  write(last_field);
}

void CsvFile::flush() { require(std::fflush(file_.get()) == 0); }

void CsvFile::finish() {
  flush();
  require(fdatasync(fileno(file_.get())) == 0);
}

void CsvFile::write(std::string_view text) {
  require(std::fwrite(text.data(), 1, text.size(), file_.get()) == text.size());
}

void CsvFile::require(bool success) const {
  if (!success) {
    throw std::system_error(errno, std::generic_category(), "cannot write " + path_);
  }
}

}  // namespace muster
