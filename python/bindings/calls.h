#pragma once

#include <nanobind/nanobind.h>

#include <memory>

// Calls into Python from threads that need not hold the GIL.
namespace muster::python {

namespace nb = nanobind;

/// Throws InputError, LaneError or PolicyError, with the traceback. It needs the GIL.
[[noreturn]] void throw_as_ours(const nb::python_error& error);

/// Runs `work` with the GIL, and turns a Python exception into ours.
template <class Work>
auto in_python(const Work& work) {
  const nb::gil_scoped_acquire gil;
  try {
    return work();
  } catch (const nb::python_error& error) {
    throw_as_ours(error);
  }
}

/// A Python object that any thread may copy and drop.
using Held = std::shared_ptr<const nb::object>;

Held hold(nb::object object);

}  // namespace muster::python
