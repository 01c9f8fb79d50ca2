#include "model/scenario/policy_code.h"

#include <filesystem>

namespace muster {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kTable = "code.";

CodeTree tree_of(const Settings& settings, const std::string& key) {
  const Settings::Entry& main = settings.entry(key);
  CodeTree tree{.main = fs::path(main.value.text()).filename()};
  for (const auto& [name, module] : settings.entries()) {
    if (!name.starts_with(key + '/')) {
      continue;
    }
    const std::string place = fs::path(name.substr(key.size() + 1))
                                  .replace_filename(fs::path(module.value.text()).filename());
    tree.files[place] = module.file;
    // A file in a package is also listed as that package's module.
    if (module.value == main.value) {
      tree.main = place;
    }
  }
  tree.files[tree.main] = main.file;
  return tree;
}

}  // namespace

bool is_packages_key(std::string_view key) {
  return key.starts_with(kTable) && key.ends_with(kPackagesSuffix);
}

bool is_derived_code(std::string_view key, const Settings::Entry& entry) {
  return key.starts_with(kTable) &&
         (entry.origin.empty() || key.find_first_of("/:") != std::string_view::npos);
}

Value::Table installed_packages(const Settings& settings) {
  Value versions = Value::Table();
  for (const auto& [key, entry] : settings.entries()) {
    if (!is_packages_key(key)) {
      continue;
    }
    for (const Value& package : entry.value.list()) {
      const std::size_t mark = package.text().find("==");
      versions[package.text().substr(0, mark)] = package.text().substr(mark + 2);
    }
  }
  return versions.table();
}

std::map<std::string, CodeTree> code_trees(const Settings& settings) {
  std::map<std::string, CodeTree> trees;
  for (const auto& [key, entry] : settings.entries()) {
    if (entry.file && settings.has(key + std::string(kPackagesSuffix))) {
      trees[entry.value.text()] = tree_of(settings, key);
    }
  }
  return trees;
}

}  // namespace muster
