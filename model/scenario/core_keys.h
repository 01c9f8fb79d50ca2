#pragma once

#include <vector>

#include "model/scenario/key.h"

namespace muster {

/// The scenario keys that every domain has.
std::vector<Key> core_keys();

}  // namespace muster
