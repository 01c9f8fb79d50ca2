#include <cstdint>

#include "base/error.h"
#include "base/log.h"
#include "launch/command.h"
#include "launch/muster.h"

namespace hwy::platform {

/// Highway 1.0 measures this as it loads, for a benchmark tool that Muster does not use. That is
/// half of each process's start-up, so this definition takes the place of the library's.
[[gnu::weak]] std::uint64_t TimerResolution() {  // NOLINT(readability-identifier-naming)
  return 1;
}

}  // namespace hwy::platform

int main(int argc, char** argv) {
  try {
    return muster::main(argc, argv, muster::builtin_registry());
  } catch (const muster::InputError& error) {
    muster::log("muster", std::string("error: ") + error.what());
    return muster::kExitBadInput;
  }
}
