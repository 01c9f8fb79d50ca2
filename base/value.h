#pragma once

#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace muster {

/// What TOML and JSON can hold. It keeps their large headers out of all but two files.
class Value {
 public:
  using List = std::vector<Value>;
  using Table = std::vector<std::pair<std::string, Value>>;  ///< In the order of writing.

  Value() = default;
  Value(bool flag) : data_(flag) {}
  template <std::integral Integer>
  Value(Integer integer) : data_(static_cast<std::int64_t>(integer)) {}
  Value(double number) : data_(number) {}
  Value(const char* text) : data_(std::string(text)) {}
  Value(std::string text) : data_(std::move(text)) {}
  Value(List list) : data_(std::move(list)) {}
  Value(Table table) : data_(std::move(table)) {}

  template <class Range>
  static Value list_of(const Range& items) {
    return List(items.begin(), items.end());
  }

  template <class Type>
  bool is() const {
    return std::holds_alternative<Type>(data_);
  }
  bool empty() const { return is<std::monostate>(); }
  bool is_number() const { return is<double>() || is<std::int64_t>(); }

  bool flag() const { return std::get<bool>(data_); }
  std::int64_t integer() const { return std::get<std::int64_t>(data_); }
  double number() const {
    return is<double>() ? std::get<double>(data_) : static_cast<double>(integer());
  }
  const std::string& text() const { return std::get<std::string>(data_); }
  const List& list() const { return std::get<List>(data_); }
  List& list() { return std::get<List>(data_); }
  const Table& table() const { return std::get<Table>(data_); }
  Table& table() { return std::get<Table>(data_); }

  /// A table's member; null if it has none of that name or is no table.
  const Value* find(std::string_view name) const;
  /// A table's member, which is added if it is missing.
  Value& operator[](std::string_view name);

  bool operator==(const Value& other) const;

 private:
  std::variant<std::monostate, bool, std::int64_t, double, std::string, List, Table> data_;
};

/// One `key = value` of a TOML document. Nested tables become dots in the key.
struct TomlEntry {
  std::string key;
  Value value;
  std::size_t line = 0;
};

/// Entries in the order of the document. Throws InputError, naming `source` and the line.
std::vector<TomlEntry> parse_toml(std::string_view document, const std::string& source);
/// A value as typed on a command line: TOML if it is TOML, and otherwise text.
Value parse_word(std::string_view word);
/// The value as the right-hand side of a TOML line. Numbers survive the round trip exactly.
std::string to_toml(const Value& value);
/// One part of a dotted key, quoted if it has to be.
std::string to_toml_key(const std::string& name);

/// Empty values and numbers that are not finite become null. A negative indent gives one line.
std::string to_json(const Value& value, int indent = -1);
Value parse_json(std::string_view document, const std::string& source);

}  // namespace muster
