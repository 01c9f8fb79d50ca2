#include "experiment/axis.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/error.h"
#include "experiment/labels.h"

namespace muster {
namespace {

Level read_level(const std::string& key, const Value& value, const Settings::Entry& list) {
  const Value* label = value.find("label");
  Level level{.label = label != nullptr ? *label : value, .named = label != nullptr};
  for (const auto& [name, change] :
       level.named ? flattened(value.table()) : Value::Table{{key, value}}) {
    level.changes.set(
        name, Settings::Entry{.value = change, .origin = list.origin, .folder = list.folder});
  }
  if (level.named) {
    level.changes.erase("label");
  }
  return level;
}

std::set<std::string> keys_set_by(const Axis& axis) {
  std::set<std::string> keys;
  for (const Level& level : axis.levels) {
    for (const auto& [key, entry] : level.changes.entries()) {
      for (const auto& [leaf, value] : flattened({{key, entry.value}})) {
        keys.insert(leaf);
      }
    }
  }
  return keys;
}

}  // namespace

Axis::Axis(std::string name, const Settings::Entry& list)
    : key(std::move(name)), origin(list.origin) {
  const auto reject = [&](const std::string& reason) {
    throw InputError(fmt::format("{}: {}: {}", origin, key, reason));
  };
  if (!list.value.is<Value::List>() || list.value.list().empty()) {
    reject("a swept key needs a list of values in square brackets");
  }
  std::set<std::string> seen;
  for (const Value& value : list.value.list()) {
    const Level& added = levels.emplace_back(read_level(key, value, list));
    if (added.changes.has("domain")) {
      reject("a sweep stays within one domain");
    }
    if (!seen.insert(label_key(added.label)).second) {
      reject(to_toml(added.label) + " is listed twice");
    }
  }
  const auto bare = std::ranges::find_if(
      levels, [](const Level& other) { return !other.named && other.label.is<Value::Table>(); });
  if (bare != levels.end() && std::ranges::any_of(levels, &Level::named)) {
    reject(to_toml(bare->label) + " needs a label, like the other tables");
  }
}

Value::List Axis::labels() const {
  Value::List all;
  std::ranges::transform(levels, std::back_inserter(all), &Level::label);
  return all;
}

const Level& Axis::level(const Value& label, const std::string& asker) const {
  const auto found = std::ranges::find_if(
      levels, [&](const Level& other) { return same_label(other.label, label); });
  if (found == levels.end()) {
    throw InputError(fmt::format("{}: {} is not among the swept values of {}, {}", asker,
                                 to_toml(label), key, to_toml(labels())));
  }
  return *found;
}

bool Axis::holds(const std::string& part) const {
  return std::ranges::any_of(levels, [&](const Level& other) {
    return std::ranges::any_of(other.changes.entries(), [&](const auto& change) {
      return part.starts_with(change.first + '.');
    });
  });
}

void refuse_overlaps(const std::vector<Axis>& axes) {
  std::map<std::string, std::string> setters;
  for (const Axis& axis : axes) {
    for (const std::string& key : keys_set_by(axis)) {
      if (const auto [setter, is_new] = setters.emplace(key, axis.key); !is_new) {
        throw InputError(fmt::format("{}: the swept keys {} and {} both set {}; leave it to one",
                                     axis.origin, setter->second, axis.key, key));
      }
    }
  }
}

}  // namespace muster
