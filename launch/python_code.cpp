#include "launch/python_code.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <ranges>

#include "base/assets.h"
#include "base/error.h"
#include "base/files.h"
#include "base/names.h"
#include "launch/processes/child.h"
#include "model/scenario/key.h"
#include "model/scenario/policy_code.h"

namespace muster {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kTable = "code.";

std::string absolute_path(const std::string& folder, const std::string& path) {
  return fs::absolute(path_from(folder, path)).lexically_normal();
}

/// Names and paths in turn of the modules that the scenario's own `code` table lists.
Words listed_modules(const Settings& settings) {
  Words words;
  for (const auto& [key, entry] : settings.entries()) {
    if (key.starts_with(kTable) && !is_derived_code(key, entry) &&
        is_python_file(entry.value.text())) {
      words = std::move(words) + Words{key.substr(kTable.size()), entry.value.text()};
    }
  }
  return words;
}

/// What `muster show` printed may be out of date.
void drop_saved_imports(Settings& settings) {
  const Settings code = settings.take("code");
  for (const auto& [name, entry] : code.entries()) {
    const std::string key = std::string(kTable) + name;
    const std::size_t mark = name.find_first_of("/:");
    const std::string main = name.substr(0, mark);
    if (mark == std::string::npos || (code.has(main) && code.entry(main).file)) {
      settings.set(key, entry);
    }
  }
}

}  // namespace

bool is_python_file(const std::string& path) {
  return same_name(fs::path(path).extension().string(), ".py");
}

std::string code_name(const std::string& file) {
  std::string stem = fs::path(file).stem();
  std::ranges::replace_if(stem, [](char letter) { return letter == '.' || letter == ':'; }, '_');
  return stem;
}

void PythonCode::attach(Settings& settings, const std::string& key, const std::string& file) {
  const std::string main = std::string(kTable) + code_name(file);
  const std::string path = absolute_path(settings.entry(key).folder, file);
  drop_saved_imports(settings);
  if (!settings.has(main)) {
    settings.suggest(main, path);
  } else if (!settings.given(main) && settings.at(main) != path) {
    throw InputError(fmt::format("another policy's file is called {} too; rename one of them",
                                 fs::path(path).filename().string()));
  }
  const std::string packages = main + std::string(kPackagesSuffix);
  if (settings.has(packages)) {
    return;
  }
  const std::scoped_lock lock(mutex_);
  attach_table(settings);
  const Imports& found = imports(Words{settings.text(main)} + listed_modules(settings));
  for (const auto& [name, place] : found.modules) {
    settings.set(fmt::format("{}/{}", main, name),
                 Settings::Entry{.value = place, .file = content(place)});
  }
  settings.set(packages, found.packages);
}

/// Paths become absolute, for `__file__`.
void PythonCode::attach_table(Settings& settings) {
  const Settings code = settings.take("code");
  for (auto [name, entry] : code.entries()) {
    const std::string key = std::string(kTable) + name;
    if (!entry.file && !is_packages_key(key)) {
      entry.value = absolute_path(entry.folder, conform({.kind = Kind::kFile}, entry.value).text());
      entry.file = content(entry.value.text());
    }
    settings.set(key, std::move(entry));
  }
}

std::shared_ptr<const std::string> PythonCode::content(const std::string& path) {
  std::shared_ptr<const std::string>& known = contents_[path];
  if (!known) {
    known = std::make_shared<const std::string>(read_file(path));
  }
  return known;
}

const PythonCode::Imports& PythonCode::imports(const Words& files) {
  if (const auto known = imports_.find(files); known != imports_.end()) {
    return known->second;
  }
  // As text, so that a machine that only runs the world needs no package.
  const std::string script(asset("python/muster/_imports.py"));
  std::string answer;
  try {
    answer = output_of(Words{interpreter_, "-P", "-c", script} + files);
  } catch (const std::runtime_error&) {
    throw InputError(
        fmt::format("{} could not list what {} imports. Muster needs Python 3.11 or later; "
                    "MUSTER_PYTHON names another interpreter",
                    interpreter_, files.front()));
  }
  Words words;
  for (const auto word : std::views::split(answer, '\0')) {
    words.emplace_back(word.begin(), word.end());
  }
  Imports found;
  for (std::size_t next = 0; next + 1 < words.size(); next += 2) {
    if (words[next].empty()) {
      found.packages.emplace_back(words[next + 1]);
    } else {
      found.modules[words[next]] = words[next + 1];
    }
  }
  return imports_[files] = std::move(found);
}

}  // namespace muster
