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

Value from_python(nb::handle object) {
  if (nb::hasattr(object, "tolist")) {
    return from_python(object.attr("tolist")());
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
  if (nb::isinstance<nb::str>(object) || nb::hasattr(object, "__fspath__")) {
    return nb::str(object).c_str();
  }
  if (nb::hasattr(object, "keys")) {
    Value table = Value::Table();
    for (const auto [name, member] : nb::cast<nb::dict>(nb::handle(&PyDict_Type)(object))) {
      table[nb::str(name).c_str()] = from_python(member);
    }
    return table;
  }
  if (nb::isinstance<nb::sequence>(object) && !nb::isinstance<nb::bytes>(object)) {
    Value::List list;
    for (const nb::handle item : object) {
      list.push_back(from_python(item));
    }
    return list;
  }
  throw InputError(std::string("a scenario cannot hold ") + nb::repr(object).c_str());
}

}  // namespace muster::python
