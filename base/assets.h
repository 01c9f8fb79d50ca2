#pragma once

#include <span>
#include <string_view>

namespace muster {

/// A file that travels inside the program. cmake/Assets.cmake says which.
struct Asset {
  std::string_view path;  ///< As in the source tree: "scenarios/fire.toml".
  std::string_view content;
};

std::span<const Asset> assets();
/// Throws std::out_of_range if there is none.
std::string_view asset(std::string_view path);

}  // namespace muster
