#include "experiment/labels.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"

namespace muster {
namespace {

std::string trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(' ')));
  return std::string(text.substr(0, text.find_last_not_of(' ') + 1));
}

/// The place of the quote that closes the one at `open`, or else `open` itself.
std::size_t closing_quote(std::string_view text, std::size_t open) {
  for (std::size_t at = open + 1; at < text.size(); ++at) {
    if (text[at] == text[open]) {
      return at;
    }
    at += text[open] == '"' && text[at] == '\\' ? 1 : 0;
  }
  return open;
}

std::vector<std::string> split_list(std::string_view text) {
  std::vector<std::string> parts;
  std::size_t begin = 0;
  int depth = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    const bool in_word = at > 0 && std::isalnum(static_cast<unsigned char>(text[at - 1])) != 0;
    if ((letter == '"' || letter == '\'') && !in_word) {
      at = closing_quote(text, at);
    } else if (letter == '[' || letter == '{') {
      ++depth;
    } else if (letter == ']' || letter == '}') {
      --depth;
    } else if (letter == ',' && depth <= 0) {
      parts.push_back(trimmed(text.substr(begin, at - begin)));
      begin = at + 1;
    }
  }
  parts.push_back(trimmed(text.substr(begin)));
  return parts;
}

bool starts_with_key(const std::string& part) {
  const std::size_t end = part.find_first_of("=[{\"'");
  return end != 0 && end != std::string::npos && part[end] == '=';
}

}  // namespace

std::string label_key(const Value& label) {
  if (label.is<double>()) {
    return fmt::format("{}", label.number());
  }
  std::string key;
  if (label.is<Value::List>()) {
    for (const Value& item : label.list()) {
      key += label_key(item) + ',';
    }
    return '[' + key + ']';
  }
  if (!label.is<std::string>()) {
    return to_toml(label);
  }
  const bool is_path = label.text().find_first_of("./") != std::string::npos;
  for (const unsigned char letter : label.text()) {
    key += static_cast<char>(is_path ? letter : std::tolower(letter));
  }
  return '"' + key + '"';
}

bool same_label(const Value& a, const Value& b) { return label_key(a) == label_key(b); }

bool has_label(const Value::List& labels, const Value& label) {
  return std::ranges::any_of(labels, [&](const Value& other) { return same_label(label, other); });
}

std::pair<std::string, Value::List> parse_list_word(const std::string& word) {
  const std::size_t equals = word.find('=');
  if (equals == std::string::npos || equals == 0) {
    throw InputError(fmt::format("command line: \"{}\" is not key=value", word));
  }
  const std::vector<std::string> parts = split_list(std::string_view(word).substr(equals + 1));
  Value::List values;
  for (const std::string& part : parts) {
    if (part.empty() && parts.size() > 1) {
      throw InputError(
          fmt::format("command line: \"{}\" has an empty value; put no space after a comma", word));
    }
    values.push_back(parse_word(part));
  }
  return {word.substr(0, equals), std::move(values)};
}

Value::Table parse_conditions(std::string_view text) {
  Value::Table conditions;
  for (std::string part : split_list(text)) {
    if (starts_with_key(part)) {
      const std::size_t equals = part.find('=');
      conditions.emplace_back(trimmed(part.substr(0, equals)), Value::List());
      part = trimmed(part.substr(equals + 1));
    }
    if (conditions.empty() || part.empty()) {
      throw InputError(fmt::format("\"{}\" is not of the form key=value,key=value", text));
    }
    conditions.back().second.list().push_back(parse_word(part));
  }
  return conditions;
}

bool meets(const Value::Table& keys, const Value::Table& conditions) {
  return std::ranges::all_of(conditions, [&](const auto& condition) {
    const auto key = std::ranges::find(keys, condition.first, &Value::Table::value_type::first);
    return key != keys.end() && has_label(condition.second.list(), key->second);
  });
}

Value::Table flattened(const Value::Table& table) {
  Value::Table flat;
  for (const auto& [name, value] : table) {
    if (!value.is<Value::Table>()) {
      flat.emplace_back(name, value);
      continue;
    }
    for (auto& [inner, leaf] : flattened(value.table())) {
      flat.emplace_back(fmt::format("{}.{}", name, inner), std::move(leaf));
    }
  }
  return flat;
}

}  // namespace muster
