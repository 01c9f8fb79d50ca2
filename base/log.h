#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace muster {

/// Writes `[who] text` to standard error in one piece, over any progress line on a terminal.
void log(std::string_view who, std::string_view text);

using Logger = std::function<void(const std::string&)>;

/// Passes on each distinct line once, up to a bound, so that strangers cannot fill a disk.
Logger without_repeats(Logger logger);

}  // namespace muster
