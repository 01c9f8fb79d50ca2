#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/value.h"

// How users name the values of a swept key, and the cells that have them.
namespace muster {

/// Equal for values that are the same to a user: 4 is 4.0, and the letter case of a name is free.
std::string label_key(const Value& label);
bool same_label(const Value& a, const Value& b);
bool has_label(const Value::List& labels, const Value& label);

/// `key=a,b` as the key and a list. Commas inside brackets or quotes do not split. Throws
/// InputError.
std::pair<std::string, Value::List> parse_list_word(const std::string& word);

/// `key=a,b,other=c` as a list of values for each key. Throws InputError.
Value::Table parse_conditions(std::string_view text);

/// Whether, for each condition, the key has one of the listed values.
bool meets(const Value::Table& keys, const Value::Table& conditions);

/// Nested tables become dots in the names.
Value::Table flattened(const Value::Table& table);

}  // namespace muster
