#include "base/log.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdio>
#include <set>

namespace muster {

void log(std::string_view who, std::string_view text) {
  const char* erase_line = isatty(STDERR_FILENO) != 0 ? "\r\x1b[K" : "";
  std::fputs(fmt::format("{}[{}] {}\n", erase_line, who, text).c_str(), stderr);
}

Logger without_repeats(Logger logger) {
  constexpr std::size_t kMostLines = 200;
  return [logger = std::move(logger),
          said = std::set<std::string>()](const std::string& line) mutable {
    if (said.size() < kMostLines && said.insert(line).second) {
      logger(line);
    }
  };
}

}  // namespace muster
