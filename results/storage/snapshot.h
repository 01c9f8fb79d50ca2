#pragma once

#include <map>
#include <memory>
#include <string>

#include "model/scenario/settings.h"

namespace muster {

/// A scenario file, and copies of the files that it names, that run the same from any folder.
class Snapshot {
 public:
  /// The value as the snapshot must hold it: the path of a file's copy, or a policy's name with
  /// its absolute path.
  Value keep(const std::string& key, const Settings::Entry& entry);
  /// Appends a line for each key.
  void add(const Settings& settings);
  void add_lines(const std::string& toml) { toml_ += toml; }

  static Snapshot read(const std::string& folder);
  /// Writes scenario.toml, last, and files/.
  void write(const std::string& folder) const;

 private:
  std::string toml_;
  std::map<std::string, std::shared_ptr<const std::string>> files_;
};

/// What results depend on: the keys, with the hash of each file's content in place of its path.
Value::Table essence(const Settings& settings);

/// The hash of each map, saved policy and policy file, by its name.
Value::Table file_hashes(const Settings& settings);

}  // namespace muster
