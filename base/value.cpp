#include "base/value.h"

#include <algorithm>

namespace muster {

const Value* Value::find(std::string_view name) const {
  if (!is<Table>()) {
    return nullptr;
  }
  const auto member = std::ranges::find(table(), name, &Table::value_type::first);
  return member == table().end() ? nullptr : &member->second;
}

Value& Value::operator[](std::string_view name) {
  if (empty()) {
    data_ = Table();
  }
  const auto member = std::ranges::find(table(), name, &Table::value_type::first);
  return member == table().end() ? table().emplace_back(name, Value()).second : member->second;
}

bool Value::operator==(const Value& other) const { return data_ == other.data_; }

}  // namespace muster
