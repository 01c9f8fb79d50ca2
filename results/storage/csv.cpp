#include "results/storage/csv.h"

#include <cmath>
#include <system_error>

#include "base/files.h"
#include "results/storage/summary.h"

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
  sync_to_disk(fileno(file_.get()), path_);
  require(std::fclose(file_.release()) == 0);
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
