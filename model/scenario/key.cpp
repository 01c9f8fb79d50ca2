#include "model/scenario/key.h"

#include <fmt/format.h>

#include <cmath>

#include "base/error.h"
#include "base/names.h"

namespace muster {
namespace {

void require(bool condition, const char* expected) {
  if (!condition) {
    throw InputError(fmt::format("must be {}", expected));
  }
}

void require_number(const Value& value, const char* expected) {
  if (value.is<std::string>() && value.text().find(',') != std::string::npos) {
    throw InputError(fmt::format(
        "must be {}; decimals take a point, and comma lists are for `muster sweep`", expected));
  }
  require(value.is_number() && std::isfinite(value.number()), expected);
}

void require_list(const Value& value) {
  if (value.is<std::string>() && value.text().starts_with('[')) {
    throw InputError(
        "is not a valid list; text in it needs double quotes, which a shell keeps only inside "
        "single ones");
  }
  require(value.is<Value::List>(), "a list in square brackets");
}

double bounded_number(const Key& key, const Value& value) {
  require_number(value, "a finite number");
  const double number = value.number();
  if (number >= key.low && number <= key.high) {
    return number;
  }
  if (std::isinf(key.high) || std::isinf(key.low)) {
    throw InputError(number < key.low ? fmt::format("must be at least {}", key.low)
                                      : fmt::format("must be at most {}", key.high));
  }
  throw InputError(fmt::format("must be from {} to {}", key.low, key.high));
}

Value whole_number(const Key& key, const Value& value) {
  require_number(value, "a whole number");
  const double number = bounded_number(key, value);
  if (value.is<std::int64_t>()) {
    return value;
  }
  require(number == std::floor(number) && std::abs(number) < 0x1p53, "a whole number");
  return static_cast<std::int64_t>(number);
}

/// On a command line, `name=2001` arrives as a number.
std::string text(const Value& value) {
  require(!value.is<Value::List>() && !value.is<Value::Table>(), "text");
  return value.is<std::string>() ? value.text() : to_toml(value);
}

Value conform_item(const Key& key, const Value& item) {
  switch (key.kind) {
    case Kind::kIntegers:
      return whole_number(key, item);
    case Kind::kNumbers:
      return bounded_number(key, item);
    case Kind::kTexts:
      return text(item);
    case Kind::kPoints:
      require(item.is<Value::List>() && item.list().size() == 2, "a list of [x, y] pairs");
      return Value::List{whole_number(key, item.list()[0]), whole_number(key, item.list()[1])};
    default:
      require(item.is<Value::Table>(), "a list of tables, such as [{a = 1}]");
      return item;
  }
}

}  // namespace

Value conform(const Key& key, const Value& value) {
  switch (key.kind) {
    case Kind::kFlag:
      return value.is<bool>() ? value : match_name(text(value), {"false", "true"}, "value") == 1;
    case Kind::kInteger:
      return whole_number(key, value);
    case Kind::kNumber:
      return bounded_number(key, value);
    case Kind::kText:
    case Kind::kFile:
      return text(value);
    case Kind::kChoice:
      return key.choices[match_name(text(value), key.choices, "value")];
    default:
      if (value.is_number() && (key.kind == Kind::kNumbers || key.kind == Kind::kIntegers)) {
        return Value::List{conform_item(key, value)};
      }
      require_list(value);
      Value::List items;
      for (const Value& item : value.list()) {
        items.push_back(conform_item(key, item));
      }
      return items;
  }
}

Value conform_table(const std::vector<Key>& members, const Value& table) {
  Value conformed = Value::Table();
  for (const auto& [name, value] : table.table()) {
    const Key& key = members[match_name(name, names_of(members), "key")];
    try {
      conformed[key.name] = conform(key, value);
    } catch (const InputError& error) {
      throw InputError(fmt::format("{} = {}: {}", name, to_toml(value), error.what()));
    }
  }
  return conformed;
}

std::vector<std::string> names_of(const std::vector<Key>& keys) {
  std::vector<std::string> names;
  names.reserve(keys.size());
  for (const Key& key : keys) {
    names.push_back(key.name);
  }
  return names;
}

}  // namespace muster
