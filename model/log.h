#pragma once

#include <string_view>

namespace muster {

/// Writes `[who] text` to standard error in one piece, over any progress line on a terminal.
void log(std::string_view who, std::string_view text);

}  // namespace muster
