#include "python/bindings/values.h"

#include <nanobind/stl/string.h>

#include "base/error.h"

namespace muster::python {

nb::object to_python(const Value& value) {
  if (value.is<Value::List>()) {
    nb::list list;
    for (const Value& item : value.list()) {
      list.append(to_python(item));
    }
    return list;
  }
  if (value.is<Value::Table>()) {
    nb::dict table;
    for (const auto& [name, member] : value.table()) {
      table[name.c_str()] = to_python(member);
    }
    return table;
  }
  if (value.is_number()) {
    return value.is<double>() ? nb::cast(value.number()) : nb::cast(value.integer());
  }
  return value.is<bool>() ? nb::cast(value.flag()) : nb::cast(value.text());
}

Value from_python(nb::handle object, const std::string& key) {
  const auto inner = [&](const std::string& name) { return key.empty() ? name : key + '.' + name; };
  if (nb::hasattr(object, "tolist") && !object.is_type()) {
    return from_python(object.attr("tolist")(), key);
  }
  if (nb::isinstance<nb::bool_>(object)) {
    return nb::cast<bool>(object);
  }
  if (std::int64_t integer = 0; nb::try_cast(object, integer, false)) {
    return integer;
  }
  if (nb::isinstance<nb::float_>(object)) {
    return nb::cast<double>(object);
  }
  if (std::string text; nb::try_cast(object, text)) {
    return text;
  }
  if (nb::hasattr(object, "__fspath__")) {
    return from_python(object.attr("__fspath__")(), key);
  }
  if (nb::hasattr(object, "keys")) {
    Value table = Value::Table();
    for (const auto [name, member] : nb::cast<nb::dict>(nb::handle(&PyDict_Type)(object))) {
      const std::string text = nb::str(name).c_str();
      table[text] = from_python(member, inner(text));
    }
    return table;
  }
  if (nb::isinstance<nb::sequence>(object) && !nb::isinstance<nb::bytes>(object) &&
      !nb::isinstance<nb::str>(object)) {
    Value::List list;
    for (const nb::handle item : object) {
      list.push_back(from_python(item, inner(std::to_string(list.size()))));
    }
    return list;
  }
  throw InputError(key + ": a scenario cannot hold " + nb::repr(object).c_str());
}

}  // namespace muster::python
