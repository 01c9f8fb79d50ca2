#include "launch/plugins.h"

#include <dlfcn.h>
#include <fmt/format.h>

#include <cstdlib>
#include <filesystem>
#include <ranges>

#include "base/error.h"
#include "base/version.h"

namespace muster {
namespace {

/// The library stays loaded, since the registry holds its functions.
void load_plugin(const std::string& path, Registry& registry) {
  // A bare file name would be looked for among the system's libraries.
  void* library = dlopen(std::filesystem::absolute(path).c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) {
    throw InputError(fmt::format("MUSTER_PLUGINS: {}", dlerror()));
  }
  const auto built_for = reinterpret_cast<const char* (*)()>(dlsym(library, "muster_built_for"));
  if (built_for == nullptr) {
    throw InputError(fmt::format("MUSTER_PLUGINS: {} has no MUSTER_PLUGIN function", path));
  }
  if (built_for() != muster_version()) {
    throw InputError(fmt::format("MUSTER_PLUGINS: {} was built for Muster {}; build it for {}",
                                 path, built_for(), muster_version()));
  }
  reinterpret_cast<void (*)(Registry&)>(dlsym(library, "muster_register"))(registry);
}

}  // namespace

void load_plugins(Registry& registry) {
  const char* paths = std::getenv("MUSTER_PLUGINS");
  for (const auto path : std::views::split(std::string_view(paths != nullptr ? paths : ""), ':')) {
    if (!path.empty()) {
      load_plugin({path.begin(), path.end()}, registry);
    }
  }
}

}  // namespace muster
