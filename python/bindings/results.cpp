#include <fmt/format.h>
#include <nanobind/stl/set.h>
#include <nanobind/stl/string.h>

#include <cmath>

#include "python/bindings/bindings.h"
#include "results/storage/csv_reader.h"
#include "results/storage/finished.h"

namespace muster::python {
namespace {

std::string path_of(const nb::bytes& path) { return {path.c_str(), path.size()}; }

/// One column of a CSV file. An empty field is None, and its numbers are integers if all are.
class TableColumn {
 public:
  TableColumn(const std::string& name, bool numeric) : name_(name), numeric_(numeric) {}

  void add(const std::string& field, const CsvReader& file) {
    if (!numeric_) {
      texts_.push_back(field);
      return;
    }
    const std::optional<double> number = field.empty() ? kUnknown : csv_number(field);
    if (!number) {
      file.reject(
          fmt::format("the {} \"{}\" in row {} is no number", name_, field, file.rows_read()));
    }
    whole_ = whole_ && field.find_first_not_of("-0123456789") == std::string::npos;
    numbers_.push_back(*number);
  }

  nb::object at(std::size_t row) const {
    if (numeric_ ? std::isnan(numbers_[row]) : texts_[row].empty()) {
      return nb::none();
    }
    if (!numeric_) {
      return text_of(texts_[row]);
    }
    return whole_ ? nb::steal(PyLong_FromDouble(numbers_[row])) : nb::float_(numbers_[row]);
  }

  /// A spreadsheet may have saved the user's own columns in another encoding.
  static nb::object text_of(const std::string& text) {
    return nb::steal(
        PyUnicode_DecodeUTF8(text.data(), static_cast<Py_ssize_t>(text.size()), "replace"));
  }

 private:
  std::string name_;
  bool numeric_;
  bool whole_ = true;
  std::vector<double> numbers_;
  std::vector<std::string> texts_;
};

nb::list read_table(const nb::bytes& path, const std::set<std::string>& numeric) {
  CsvReader file(path_of(path));
  std::vector<TableColumn> columns;
  std::vector<nb::object> names;
  for (const std::string& name : file.header()) {
    columns.emplace_back(name, numeric.contains(name));
    names.push_back(TableColumn::text_of(name));
  }
  while (file.next_whole()) {
    for (std::size_t column = 0; column < columns.size(); ++column) {
      columns[column].add(file.row()[column], file);
    }
  }
  nb::list rows;
  for (std::size_t row = 0; row < file.rows_read(); ++row) {
    nb::dict fields;
    for (std::size_t column = 0; column < columns.size(); ++column) {
      if (!file.header()[column].empty()) {
        fields[names[column]] = columns[column].at(row);
      }
    }
    rows.append(fields);
  }
  return rows;
}

}  // namespace

void bind_results(nb::module_& module) {
  module.def("check_results", [](const nb::bytes& folder) {
    check_finished(path_of(folder), read_summary(path_of(folder)));
  });
  module.def("read_table", read_table);
}

}  // namespace muster::python
