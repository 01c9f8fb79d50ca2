#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/value.h"

namespace muster {
namespace {

using Json = nlohmann::ordered_json;

Json encode(const Value& value) {
  Json json;
  if (value.is<Value::Table>()) {
    json = Json::object();
    // An ordered object copies all its members when it grows.
    json.get_ref<Json::object_t&>().reserve(value.table().size());
    for (const auto& [name, member] : value.table()) {
      json[name] = encode(member);
    }
  } else if (value.is<Value::List>()) {
    json = Json::array();
    for (const Value& item : value.list()) {
      json.push_back(encode(item));
    }
  } else if (value.is<bool>()) {
    json = value.flag();
  } else if (value.is<std::int64_t>()) {
    json = value.integer();
  } else if (value.is<double>()) {
    json = value.number();
  } else if (value.is<std::string>()) {
    json = value.text();
  }
  return json;
}

Value decode(const Json& json) {
  if (json.is_object()) {
    Value::Table members;
    for (const auto& [name, member] : json.items()) {
      members.emplace_back(name, decode(member));
    }
    return members;
  }
  if (json.is_array()) {
    Value::List items;
    std::transform(json.begin(), json.end(), std::back_inserter(items), decode);
    return items;
  }
  if (json.is_number()) {
    return json.is_number_float() ? Value(json.get<double>()) : Value(json.get<std::int64_t>());
  }
  if (json.is_boolean()) {
    return json.get<bool>();
  }
  return json.is_string() ? Value(json.get<std::string>()) : Value();
}

}  // namespace

std::string to_json(const Value& value, int indent) {
  return encode(value).dump(indent, ' ', false, Json::error_handler_t::replace);
}

Value parse_json(std::string_view document, const std::string& source) {
  try {
    return decode(Json::parse(document));
  } catch (const Json::exception& error) {
    throw InputError(source + ": not valid JSON: " + error.what());
  }
}

}  // namespace muster
