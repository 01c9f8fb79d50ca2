#include "results/storage/fault_log.h"

#include <fmt/chrono.h>

#include <ctime>
#include <filesystem>

#include "base/files.h"

namespace muster {
namespace {

std::string log_path(const std::string& folder) { return folder + "/faults.log"; }

std::string read_log(const std::string& folder) {
  return std::filesystem::exists(log_path(folder)) ? read_file(log_path(folder)) : "";
}

}  // namespace

void note_fault(const std::string& folder, const std::string& line) {
  write_in_place(log_path(folder),
                 fmt::format("{:%FT%TZ} {}\n", fmt::gmtime(std::time(nullptr)), line),
                 Writing::kAtEnd);
}

void gather_faults(const std::string& folder, const std::string& target) {
  const std::string gathered = read_log(target);
  if (const std::string lines = read_log(folder); gathered.find(lines) == std::string::npos) {
    write_file(log_path(target), gathered + lines);
  }
}

}  // namespace muster
