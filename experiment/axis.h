#pragma once

#include <string>
#include <vector>

#include "model/scenario/settings.h"

namespace muster {

/// One value of a swept key.
struct Level {
  Value label;
  Settings changes;
  bool named = false;  ///< Whether it was a table with a `label` and any keys.
};

/// A swept key with its values.
struct Axis {
  /// Throws InputError unless `list` is a list of distinct values.
  Axis(std::string name, const Settings::Entry& list);

  Value::List labels() const;
  /// Throws InputError, which names `asker`, if there is none.
  const Level& level(const Value& label, const std::string& asker) const;
  /// Whether its key is only a name for tables that set other keys.
  bool is_group() const { return levels.front().named && !levels.front().changes.has(key); }
  /// Whether it sets a list or a table that `part` reaches into, as `faults.0.back` does.
  bool holds(const std::string& part) const;

  std::string key;
  std::string origin;
  std::vector<Level> levels;
};

/// Throws InputError if two axes set one key: one of their columns would then be false.
void refuse_overlaps(const std::vector<Axis>& axes);

}  // namespace muster
