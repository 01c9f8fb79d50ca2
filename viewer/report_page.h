#pragma once

#include <string>

namespace muster {

/// The report on a finished run, sweep or reproduction, as HTML. Throws InputError.
std::string report_page(const std::string& folder);

}  // namespace muster
