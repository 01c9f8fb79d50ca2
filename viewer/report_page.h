#pragma once

#include <string>

#include "model/scenario/registry.h"

namespace muster {

/// The report on a finished run, sweep or reproduction, as HTML. Throws InputError.
std::string report_page(const Registry& registry, const std::string& folder);

}  // namespace muster
