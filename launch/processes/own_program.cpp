#include "launch/processes/own_program.h"

#include <array>
#include <climits>
#include <filesystem>

namespace muster {
namespace {

Words& stored_words() {
  static Words words{std::filesystem::read_symlink("/proc/self/exe")};
  return words;
}

}  // namespace

const Words& own_program() { return stored_words(); }

void set_own_program(Words words) { stored_words() = std::move(words); }

std::string own_host_name() {
  std::array<char, HOST_NAME_MAX + 1> name{};
  gethostname(name.data(), HOST_NAME_MAX);
  return name.data();
}

}  // namespace muster
