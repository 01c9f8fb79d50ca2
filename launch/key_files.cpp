#include "launch/key_files.h"

#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cstdlib>

#include "base/error.h"
#include "base/files.h"

namespace muster {
namespace {

namespace fs = std::filesystem;

/// What is made while it lives is private from its first moment.
class PrivateUmask {
 public:
  PrivateUmask() : before_(umask(S_IRWXG | S_IRWXO)) {}
  ~PrivateUmask() { umask(before_); }

 private:
  mode_t before_;
};

fs::path personal_folder() {
  const char* home = std::getenv("HOME");
  if (home == nullptr) {
    throw InputError("HOME is not set, so there are no personal keys; pass --keys DIR");
  }
  fs::path folder = fs::path(home) / ".local/state/muster/keys";
  if (!fs::exists(folder)) {
    // The world and its agents may all get here at once. One rename wins, and all read its keys.
    const fs::path draft = fmt::format("{}.{}", folder.string(), getpid());
    write_key_files(draft);
    std::error_code lost_the_race;
    fs::rename(draft, folder, lost_the_race);
    fs::remove_all(draft);
  }
  return folder;
}

}  // namespace

void write_key_files(const fs::path& folder) {
  const KeySet keys = KeySet::generate();
  const std::array files{std::pair(folder / "world.key", keys.world),
                         std::pair(folder / "agent.key", keys.agent),
                         std::pair(folder / "coordinator.key", keys.coordinator)};
  for (const auto& [path, content] : files) {
    if (fs::exists(path)) {
      throw InputError(fmt::format("{} exists, and keys are never replaced", path.string()));
    }
  }
  const PrivateUmask private_files;
  fs::create_directories(folder);
  for (const auto& [path, content] : files) {
    write_file(path, content.to_toml());
  }
}

Keys keys_for_endpoint(const std::string& folder, const std::string& party,
                       const Endpoint& endpoint) {
  if (folder.empty() && !endpoint.is_local()) {
    throw InputError(fmt::format(
        "{} is off loopback, so it needs keys: make them with `muster keys DIR`, copy agent.key "
        "or coordinator.key to each other host, and pass --keys DIR on both sides",
        endpoint.text()));
  }
  const fs::path path = (folder.empty() ? personal_folder() : fs::path(folder)) / (party + ".key");
  Keys keys = Keys::from_toml(read_file(path), path);
  if ((fs::status(path).permissions() & (fs::perms::group_all | fs::perms::others_all)) !=
      fs::perms::none) {
    throw InputError(fmt::format("other users have access to {}; chmod 600 it", path.string()));
  }
  if (keys.secret.empty() || (party == "world" ? keys.agent : keys.world).empty()) {
    throw InputError(
        fmt::format("{} is not the {} key that `muster keys` writes", path.string(), party));
  }
  return keys;
}

}  // namespace muster
