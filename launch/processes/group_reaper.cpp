#include "launch/processes/group_reaper.h"

#include <fmt/format.h>
#include <sys/mman.h>

#include <system_error>

namespace muster {
namespace {

/// `read` returns when we have gone. The list is the file that the shell has as its output.
constexpr const char* kScript = R"(read -r _; exec 2>/dev/null
read -r groups </dev/stdout; kill -s KILL -- $groups)";

}  // namespace

GroupReaper::GroupReaper()
    : list_(memfd_create("groups", MFD_CLOEXEC)),
      shell_({"/bin/sh", "-c", kScript, "reaper"},
             {.input = lifeline_.far_end(), .output = list_.get(), .orphan_signal = 0}) {
  lifeline_.close_far_end();
}

void GroupReaper::watch(std::span<const pid_t> groups) {
  std::string line;
  for (const pid_t group : groups) {
    line += fmt::format("-{} ", group);
  }
  // The shell reads one line, so what is left of a longer list does no harm.
  line += '\n';
  if (pwrite(list_.get(), line.data(), line.size(), 0) < 0) {
    throw std::system_error(errno, std::generic_category(), "cannot list the workers");
  }
}

}  // namespace muster
