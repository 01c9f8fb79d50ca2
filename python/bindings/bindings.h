#pragma once

#include <nanobind/nanobind.h>

#include "model/scenario/registry.h"

namespace muster::python {

namespace nb = nanobind;

/// Muster's registry, with Python policies that this interpreter can play. It needs the GIL.
Registry registry_under_python();

/// A `PolicySpec::build` for the class that `name` gives. Neither it nor its policies need the GIL.
PolicyFactory build_policy(const std::string& name, const Settings& settings);

void bind_episodes(nb::module_& module);
void bind_results(nb::module_& module);

/// A constant of this type adds a domain's own helpers, as the module `muster.<domain>._native`.
struct DomainHelpers {
  DomainHelpers(const char* domain, void (*bind)(nb::module_&)) noexcept;
};

}  // namespace muster::python
