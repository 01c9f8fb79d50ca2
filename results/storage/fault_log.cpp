#include "results/storage/fault_log.h"

#include <fmt/chrono.h>

#include <ctime>

#include "base/files.h"

namespace muster {

void note_fault(const std::string& folder, const std::string& line) {
  write_in_place(folder + "/faults.log",
                 fmt::format("{:%FT%TZ} {}\n", fmt::gmtime(std::time(nullptr)), line),
                 Writing::kAtEnd);
}

}  // namespace muster
