#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>

#include "model/scenario/policy_code.h"
#include "model/scenario/settings.h"

namespace muster {

/// A scenario file, and copies of the files that it names, that run the same from any folder.
class Snapshot {
 public:
  /// Learns, from resolved settings, which modules to copy together with each Python file.
  void remember_code(const Settings& resolved);
  /// The value as the snapshot must hold it: each path in it is that of a copy.
  Value keep(const std::string& key, const Settings::Entry& entry);
  /// Appends a line for each key.
  void add(const Settings& settings);
  void add_lines(const std::string& toml) { toml_ += toml; }

  static Snapshot read(const std::string& folder);
  /// Writes scenario.toml, last, and files/.
  void write(const std::string& folder) const;

 private:
  /// Copies a Python file with its modules, and returns its place; nothing if it is not known.
  std::optional<std::string> keep_code(const std::string& folder, const std::string& path);

  std::map<std::string, CodeTree> code_;
  std::string toml_;
  std::map<std::string, std::shared_ptr<const std::string>> files_;
};

/// What results depend on: the keys, with the hash of each file's content in place of its path.
Value::Table identifying_keys(const Settings& settings);

/// The hash of each map, saved policy and policy file, by its name.
Value::Table file_hashes(const Settings& settings);

}  // namespace muster
