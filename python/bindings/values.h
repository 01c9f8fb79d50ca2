#pragma once

#include <nanobind/nanobind.h>

#include "model/value.h"

namespace muster::python {

namespace nb = nanobind;

nb::object to_python(const Value& value);
/// Also takes tuples, paths, and NumPy's numbers and arrays. Throws InputError for anything else.
Value from_python(nb::handle object);

}  // namespace muster::python
