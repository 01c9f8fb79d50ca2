#include "model/log.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdio>

namespace muster {

void log(std::string_view who, std::string_view text) {
  const char* erase_line = isatty(STDERR_FILENO) != 0 ? "\r\x1b[K" : "";
  std::fputs(fmt::format("{}[{}] {}\n", erase_line, who, text).c_str(), stderr);
}

}  // namespace muster
