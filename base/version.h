#pragma once

#include <string>

namespace muster {

/// The release, such as "0.2.0".
const std::string& muster_version();

}  // namespace muster
