#pragma once

#include <nanobind/nanobind.h>

#include "model/scenario/registry.h"

namespace muster::python {

namespace nb = nanobind;

/// A `PolicySpec::build` for the class that `name` gives. Neither it nor its policies need the GIL.
PolicyFactory build_policy(const std::string& name, const Settings& settings);

void bind_episodes(nb::module_& module);
void bind_city(nb::module_& module);
void bind_fire_views(nb::module_& module);

}  // namespace muster::python
