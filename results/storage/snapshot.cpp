#include "results/storage/snapshot.h"

#include <fmt/format.h>

#include <filesystem>
#include <functional>

#include "base/digest.h"
#include "base/files.h"

namespace muster {
namespace {

namespace fs = std::filesystem;

/// The content of the file that a key names, or null. Only a policy that needs the files of the
/// `code` table attaches them, so they may still have to be read.
std::shared_ptr<const std::string> file_of(const std::string& key, const Settings::Entry& entry) {
  if (entry.file || !key.starts_with("code.") || !entry.value.is<std::string>()) {
    return entry.file;
  }
  return std::make_shared<const std::string>(
      read_file(path_from(entry.folder, entry.value.text())));
}

std::string hash_of(const std::string& content) {
  return to_hex(Digest().add_all(content).value());
}

bool names_python_code(const std::string& key, const Value& value) {
  return !key.starts_with("params.") && value.is<std::string>() &&
         value.text().find(".py:") != std::string::npos;
}

/// The key's value, with `change` applied to FILE in each policy name of the form `FILE:rest`.
template <class Change>
Value with_policy_paths(const std::string& key, Value value, const Change& change) {
  const auto apply = [&](Value& name) {
    const std::size_t colon = name.is<std::string>() ? name.text().rfind(':') : std::string::npos;
    if (colon != std::string::npos) {
      name = change(fs::path(name.text().substr(0, colon))).string() + name.text().substr(colon);
    }
  };
  if (key == "policy" || key.ends_with(".policy") || key.ends_with(".fallback") ||
      names_python_code(key, value)) {
    apply(value);
  } else if (key == "team" && value.is<Value::List>()) {
    for (Value& squad : value.list()) {
      if (squad.find("policy") != nullptr) {
        apply(squad["policy"]);
      }
    }
  }
  return value;
}

}  // namespace

void Snapshot::remember_code(const Settings& resolved) { code_.merge(code_trees(resolved)); }

std::optional<std::string> Snapshot::keep_code(const std::string& folder, const std::string& path) {
  const auto found = code_.find(fs::absolute(path_from(folder, path)).lexically_normal());
  if (found == code_.end()) {
    return std::nullopt;
  }
  const CodeTree& tree = found->second;
  Digest digest;
  for (const auto& [place, content] : tree.files) {
    digest.add_all(place).add_all(*content);
  }
  const fs::path root = fs::path("files") / to_hex(digest.value());
  for (const auto& [place, content] : tree.files) {
    files_[root / place] = content;
  }
  return root / tree.main;
}

Value Snapshot::keep(const std::string& key, const Settings::Entry& entry) {
  if (key.starts_with("code.") && entry.value.is<std::string>()) {
    if (const auto copy = keep_code(entry.folder, entry.value.text())) {
      return *copy;
    }
  }
  if (const auto file = file_of(key, entry)) {
    const std::string copy =
        fs::path("files") / hash_of(*file) / fs::path(entry.value.text()).filename();
    files_[copy] = file;
    return copy;
  }
  return with_policy_paths(key, entry.value, [&](const fs::path& file) {
    return fs::path(keep_code(entry.folder, file).value_or(file));
  });
}

void Snapshot::add(const Settings& settings) {
  remember_code(settings);
  Settings kept;
  for (const auto& [key, entry] : settings.entries()) {
    if (!is_derived_code(key, entry)) {
      kept.set(key, keep(key, entry));
    }
  }
  toml_ += kept.to_toml();
}

Snapshot Snapshot::read(const std::string& folder) {
  Snapshot snapshot;
  snapshot.toml_ = read_file(folder + "/scenario.toml");
  std::error_code none_there;
  for (const auto& file : fs::recursive_directory_iterator(folder + "/files", none_there)) {
    if (file.is_regular_file()) {
      snapshot.files_[file.path().lexically_relative(folder)] =
          std::make_shared<const std::string>(read_file(file.path()));
    }
  }
  return snapshot;
}

void Snapshot::write(const std::string& folder) const {
  for (const auto& [name, content] : files_) {
    const fs::path path = fs::path(folder) / name;
    fs::create_directories(path.parent_path());
    write_file(path, *content);
  }
  write_file(folder + "/scenario.toml", toml_);
}

Value::Table identifying_keys(const Settings& settings) {
  Value::Table keys;
  for (const auto& [key, entry] : settings.entries()) {
    if (const auto file = file_of(key, entry)) {
      keys.emplace_back(key, "a file with the hash " + hash_of(*file));
    } else if (!is_packages_key(key)) {
      keys.emplace_back(key, with_policy_paths(key, entry.value, std::mem_fn(&fs::path::filename)));
    }
  }
  return keys;
}

Value::Table file_hashes(const Settings& settings) {
  Value::Table hashes;
  for (const auto& [key, entry] : settings.entries()) {
    if (entry.file) {
      hashes.emplace_back(entry.value.text(), hash_of(*entry.file));
    }
  }
  return hashes;
}

}  // namespace muster
