#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "model/scenario/settings.h"

// How the code of a file such as `driver.py` travels in the settings:
//
//   code.driver             the file itself
//   code.driver/team/nets   each of the user's modules that it imports, here `team.nets`
//   code.driver:packages    the installed packages that these import, as "name==version"
//
// Muster derives the last two, and the first unless the scenario gives it.
namespace muster {

constexpr std::string_view kPackagesSuffix = ":packages";

bool is_packages_key(std::string_view key);
/// Whether Muster attached the key, and will do so again when it reads the scenario anew.
bool is_derived_code(std::string_view key, const Settings::Entry& entry);

/// Versions by name.
Value::Table installed_packages(const Settings& settings);

/// A file and its modules, laid out as a folder from which it would import the same.
struct CodeTree {
  std::string main;  ///< The file's own place.
  std::map<std::string, std::shared_ptr<const std::string>> files;
};

/// By the absolute path of each file.
std::map<std::string, CodeTree> code_trees(const Settings& settings);

}  // namespace muster
