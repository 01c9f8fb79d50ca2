#pragma once

#include <nanobind/nanobind.h>

#include "base/value.h"

namespace muster::python {

namespace nb = nanobind;

nb::object to_python(const Value& value);
/// Also takes any mapping or sequence, paths, and NumPy's numbers and arrays. Throws InputError for
/// anything else, and names `key` and the place in it.
Value from_python(nb::handle object, const std::string& key);

/// A named tuple's own constructor is Python code, and takes much longer.
template <class... Fields>
nb::object named_tuple(nb::handle type, const Fields&... fields) {
  const nb::tuple arguments = nb::make_tuple(nb::make_tuple(fields...));
  PyObject* made =
      PyTuple_Type.tp_new(reinterpret_cast<PyTypeObject*>(type.ptr()), arguments.ptr(), nullptr);
  if (made == nullptr) {
    throw nb::python_error();
  }
  return nb::steal(made);
}

}  // namespace muster::python
