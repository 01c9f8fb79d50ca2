#pragma once

#include <array>
#include <boost/describe/class.hpp>
#include <boost/describe/members.hpp>
#include <boost/mp11/algorithm.hpp>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "base/error.h"
#include "base/value.h"

// Turns a struct that BOOST_DESCRIBE_STRUCT lists into a Value, and back. The members of its base
// classes come first, in the same table.
namespace muster {

/// A table whose members have one type, in the order of writing.
template <class Item>
using Named = std::vector<std::pair<std::string, Item>>;

/// Null if there is none of that name.
template <class Item>
const Item* find_named(const Named<Item>& items, std::string_view name) {
  for (const auto& [known, item] : items) {
    if (known == name) {
      return &item;
    }
  }
  return nullptr;
}

namespace described {

template <class Type>
constexpr bool kIsOptional = false;
template <class Item>
constexpr bool kIsOptional<std::optional<Item>> = true;

template <class Type>
concept IsNamed = std::is_same_v<Type, Named<typename Type::value_type::second_type>>;

template <class Type>
using Members = boost::describe::describe_members<Type, boost::describe::mod_public |
                                                            boost::describe::mod_inherited>;

template <class Held>
void require(const Value& value) {
  if (!value.is<Held>() && !(std::is_same_v<Held, double> && value.is_number())) {
    throw InputError("its value is of the wrong kind");
  }
}

}  // namespace described

template <class Struct>
Value members_to_value(const Struct& from);

template <class Type>
Value to_value(const Type& from) {
  if constexpr (described::kIsOptional<Type>) {
    return from ? to_value(*from) : Value();
  } else if constexpr (std::is_convertible_v<Type, Value>) {
    return from;
  } else if constexpr (described::IsNamed<Type>) {
    Value::Table table;
    for (const auto& [name, item] : from) {
      table.emplace_back(name, to_value(item));
    }
    return table;
  } else if constexpr (requires { from.begin(); }) {
    Value::List list;
    for (const auto& item : from) {
      list.push_back(to_value(item));
    }
    return list;
  } else {
    return members_to_value(from);
  }
}

template <class Struct>
Value members_to_value(const Struct& from) {
  Value::Table table;
  table.reserve(boost::mp11::mp_size<described::Members<Struct>>::value);
  boost::mp11::mp_for_each<described::Members<Struct>>(
      [&](auto member) { table.emplace_back(member.name, to_value(from.*member.pointer)); });
  return table;
}

template <class Type>
void read_value(const Value& value, Type& into);

namespace described {

template <class Struct>
void read_members(const Value& value, Struct& into) {
  require<Value::Table>(value);
  boost::mp11::mp_for_each<Members<Struct>>([&](auto member) {
    try {
      if (const Value* found = value.find(member.name)) {
        read_value(*found, into.*member.pointer);
      }
    } catch (const InputError& error) {
      throw InputError(std::string(member.name) + ": " + error.what());
    }
  });
}

template <class List>
void read_items(const Value& value, List& into) {
  require<Value::List>(value);
  if constexpr (requires { into.resize(0); }) {
    into.resize(value.list().size());
  }
  if (into.size() != value.list().size()) {
    throw InputError("its list has the wrong length");
  }
  for (std::size_t place = 0; place < into.size(); ++place) {
    read_value(value.list()[place], into[place]);
  }
}

}  // namespace described

/// What is missing or null keeps its default, so the files of earlier releases read as they are.
/// Throws InputError that names a member of the wrong kind.
template <class Type>
void read_value(const Value& value, Type& into) {
  if (value.empty()) {
    return;
  }
  if constexpr (std::is_same_v<Type, Value>) {
    into = value;
  } else if constexpr (described::kIsOptional<Type>) {
    read_value(value, into.emplace());
  } else if constexpr (std::is_same_v<Type, bool>) {
    described::require<bool>(value);
    into = value.flag();
  } else if constexpr (std::is_integral_v<Type>) {
    described::require<std::int64_t>(value);
    into = static_cast<Type>(value.integer());
  } else if constexpr (std::is_same_v<Type, double>) {
    described::require<double>(value);
    into = value.number();
  } else if constexpr (std::is_same_v<Type, std::string>) {
    described::require<std::string>(value);
    into = value.text();
  } else if constexpr (described::IsNamed<Type>) {
    described::require<Value::Table>(value);
    for (const auto& [name, item] : value.table()) {
      read_value(item, into.emplace_back(name, typename Type::value_type::second_type()).second);
    }
  } else if constexpr (requires { into.begin(); }) {
    described::read_items(value, into);
  } else {
    described::read_members(value, into);
  }
}

template <class Type>
Type from_value(const Value& value) {
  Type result{};
  read_value(value, result);
  return result;
}

}  // namespace muster
