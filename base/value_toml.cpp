#include <fmt/format.h>
#include <fmt/ranges.h>
#include <toml++/toml.h>

#include <algorithm>
#include <charconv>
#include <sstream>

#include "base/error.h"
#include "base/names.h"
#include "base/value.h"

namespace muster {
namespace {

Value convert(const toml::node& node) {
  if (const auto* table = node.as_table()) {
    Value::Table members;
    for (const auto& [name, member] : *table) {
      members.emplace_back(name.str(), convert(member));
    }
    return members;
  }
  if (const auto* array = node.as_array()) {
    Value::List items;
    for (const toml::node& item : *array) {
      items.push_back(convert(item));
    }
    return items;
  }
  return node.visit([](const auto& leaf) -> Value {
    if constexpr (toml::is_number<decltype(leaf)> || toml::is_boolean<decltype(leaf)> ||
                  toml::is_string<decltype(leaf)>) {
      return leaf.get();
    } else {
      std::ostringstream date;
      date << leaf;
      return date.str();
    }
  });
}

void flatten(const toml::table& table, const std::string& prefix, std::vector<TomlEntry>& entries) {
  for (const auto& [name, node] : table) {
    // The names under [params] are the user's own, so a dot in one is part of it.
    const bool quoted = name.str().find('.') != std::string_view::npos &&
                        ("." + prefix).find(".params.") != std::string::npos;
    const std::string key = fmt::format("{0}{1}{2}{1}", prefix, quoted ? "\"" : "", name.str());
    if (const auto* inner = node.as_table()) {
      flatten(*inner, key + ".", entries);
    } else {
      entries.push_back({key, convert(node), name.source().begin.line});
    }
  }
}

std::string quote(const std::string& text) {
  std::ostringstream quoted;
  quoted << toml::toml_formatter(toml::value(text), toml::format_flags::allow_unicode_strings);
  return quoted.str();
}

std::string table_to_toml(const Value::Table& table) {
  std::vector<std::string> members;
  for (const auto& [name, member] : table) {
    members.push_back(fmt::format("{} = {}", to_toml_key(name), to_toml(member)));
  }
  return fmt::format("{{{}}}", fmt::join(members, ", "));
}

/// The parser says what it expected, which seldom tells what to change.
const char* advice_on(const toml::parse_error& error) {
  return error.description().find("utf-8") != std::string_view::npos
             ? "Save the file as UTF-8"
             : "A line reads key = \"text\" or key = 0.5, with straight quotes and a decimal point";
}

/// TOML wants a digit on both sides of a point, but people and `bc` write .5 as well.
Value number_or_text(std::string_view word) {
  double number = 0;
  const auto [stop, error] = std::from_chars(word.begin(), word.end(), number);
  const bool decimal =
      error == std::errc() && stop == word.end() && word.find('.') != std::string_view::npos;
  return decimal ? Value(number) : Value(std::string(word));
}

}  // namespace

std::vector<TomlEntry> parse_toml(std::string_view document, const std::string& source) {
  std::vector<TomlEntry> entries;
  try {
    flatten(toml::parse(document), "", entries);
  } catch (const toml::parse_error& error) {
    throw InputError(fmt::format("{}:{}: not valid TOML: {}. {}", source, error.source().begin.line,
                                 error.description(), advice_on(error)));
  }
  std::ranges::stable_sort(entries, {}, &TomlEntry::line);
  return entries;
}

Value parse_word(std::string_view word) {
  // Python and R spell flags with capitals.
  if (same_name(word, "true") || same_name(word, "false")) {
    return same_name(word, "true");
  }
  try {
    const toml::table table = toml::parse(fmt::format("word = {}", word));
    return table.size() == 1 ? convert(table.at("word")) : std::string(word);
  } catch (const toml::parse_error&) {
    return number_or_text(word);
  }
}

std::string to_toml_key(const std::string& name) {
  const bool bare = !name.empty() && std::ranges::all_of(name, [](unsigned char letter) {
    return letter < 128 && (std::isalnum(letter) != 0 || letter == '_' || letter == '-');
  });
  return bare ? name : quote(name);
}

std::string to_toml(const Value& value) {
  if (value.is<bool>()) {
    return fmt::to_string(value.flag());
  }
  if (value.is<std::int64_t>()) {
    return fmt::to_string(value.integer());
  }
  if (value.is<double>()) {
    const std::string digits = fmt::to_string(value.number());
    return digits.find_first_of(".en") == std::string::npos ? digits + ".0" : digits;
  }
  if (value.is<Value::List>()) {
    std::vector<std::string> items;
    std::ranges::transform(value.list(), std::back_inserter(items), to_toml);
    return fmt::format("[{}]", fmt::join(items, ", "));
  }
  if (value.is<Value::Table>()) {
    return table_to_toml(value.table());
  }
  return quote(value.empty() ? "" : value.text());
}

}  // namespace muster
