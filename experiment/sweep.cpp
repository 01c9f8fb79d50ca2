#include "experiment/sweep.h"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "base/error.h"
#include "base/files.h"
#include "experiment/labels.h"
#include "model/scenario/scenario.h"
#include "model/scenario/scenario_file.h"

namespace muster {
namespace {

constexpr const char* kCommandLine = "command line";

/// The table's keys in the order of the file's lines.
std::vector<std::string> keys_as_written(const Settings& table) {
  std::vector<std::string> keys;
  for (const auto& [key, entry] : table.entries()) {
    keys.push_back(key);
  }
  // Origins differ only in their line numbers, so the shorter one is the earlier.
  std::ranges::sort(keys, {}, [&](const std::string& key) {
    const std::string& origin = table.entry(key).origin;
    return std::tuple(origin.size(), origin, key);
  });
  return keys;
}

void apply(Settings& settings, const Settings& changes) {
  for (const auto& [key, entry] : changes.entries()) {
    override_key(settings, key, entry.value);
    if (settings.has(key)) {
      settings.set(key, entry);
    }
  }
}

Axis pick_levels(const Axis& axis, const Value::List& labels) {
  Axis picked(axis.key, {.value = labels, .origin = kCommandLine});
  for (Level& level : picked.levels) {
    level = axis.level(level.label, kCommandLine);
  }
  return picked;
}

}  // namespace

Sweep::Sweep(const Registry& registry, Settings written, const std::vector<std::string>& words,
             const std::vector<std::string>& exclusions)
    : base_(std::move(written)) {
  read_table(base_.take("sweep"));
  for (const std::string& word : words) {
    apply_word(word);
  }
  for (const std::string& text : exclusions) {
    exclude(parse_conditions(text), "--exclude");
  }
  refuse_overlaps(axes_);
  list_cells();
  attach_files(registry);
}

void Sweep::read_table(Settings table) {
  const Settings lone_exclusion = table.take("exclude");
  for (const std::string& key : keys_as_written(table)) {
    if (key != "exclude") {
      axes_.emplace_back(key, table.entry(key));
    }
  }
  if (!lone_exclusion.entries().empty()) {
    Value::Table conditions;
    for (const auto& [key, entry] : lone_exclusion.entries()) {
      conditions.emplace_back(key, entry.value);
    }
    exclude(conditions, lone_exclusion.entries().begin()->second.origin);
  }
  if (!table.has("exclude")) {
    return;
  }
  Value tables;
  try {
    tables = conform({.kind = Kind::kTables}, table.at("exclude"));
  } catch (const InputError& error) {
    table.reject("exclude", error.what());
  }
  for (const Value& conditions : tables.list()) {
    exclude(flattened(conditions.table()), table.entry("exclude").origin);
  }
}

void Sweep::apply_word(const std::string& word) {
  const auto [key, values] = parse_list_word(word);
  if (key == "sweep" || key.starts_with("sweep.")) {
    throw InputError(fmt::format("{}: {}: write a swept key as key=a,b", kCommandLine, key));
  }
  const auto axis = std::ranges::find(axes_, key, &Axis::key);
  narrow_exclusions(key, values);
  if (axis != axes_.end() && axis->is_group()) {
    *axis = pick_levels(*axis, values);
    return;
  }
  take_from_groups(key);
  // Set in the base, a part of a swept list would be lost when that list replaces the base's.
  const bool is_part = std::ranges::any_of(axes_, [&](const Axis& a) { return a.holds(key); });
  if (values.size() == 1 && !is_part) {
    fix_key(key, values.front());
  } else if (axis == axes_.end()) {
    axes_.push_back(Axis(key, {.value = values, .origin = kCommandLine}));
  } else {
    *axis = Axis(key, {.value = values, .origin = kCommandLine});
  }
}

void Sweep::fix_key(const std::string& key, const Value& value) {
  std::erase_if(axes_, [&](const Axis& axis) { return axis.key == key; });
  for (Exclusion& exclusion : exclusions_) {
    std::erase_if(exclusion, [&](const auto& condition) { return condition.first == key; });
  }
  override_key(base_, key, value);
}

/// The command line wins over the file's labelled tables.
void Sweep::take_from_groups(const std::string& key) {
  for (Axis& axis : axes_) {
    for (Level& level : axis.levels) {
      level.changes.erase(key);
    }
  }
}

void Sweep::exclude(const Value::Table& conditions, const std::string& origin) {
  Exclusion& exclusion = exclusions_.emplace_back();
  for (const auto& [key, value] : conditions) {
    const auto axis = std::ranges::find(axes_, key, &Axis::key);
    if (axis == axes_.end()) {
      throw InputError(
          fmt::format("{}: {} is not a swept key, and only those can be excluded", origin, key));
    }
    const bool several = value.is<Value::List>() && !has_label(axis->labels(), value);
    exclusion.emplace_back(key, several ? value.list() : Value::List(1, value));
    for (const Value& label : exclusion.back().second.list()) {
      axis->level(label, origin);
    }
  }
}

/// Forgets what exclusions say about values that the key no longer takes.
void Sweep::narrow_exclusions(const std::string& key, const Value::List& labels) {
  for (Exclusion& exclusion : exclusions_) {
    for (auto& [name, excluded] : exclusion) {
      if (name == key) {
        std::erase_if(excluded.list(), [&](const Value& old) { return !has_label(labels, old); });
      }
    }
  }
  std::erase_if(exclusions_, [](const Exclusion& exclusion) {
    return std::ranges::any_of(exclusion, [](const auto& c) { return c.second.list().empty(); });
  });
}

void Sweep::list_cells() {
  std::size_t combinations = 1;
  for (const Axis& axis : axes_) {
    combinations *= axis.levels.size();
    if (combinations > kMostCells) {
      throw InputError(fmt::format("the sweep is over the limit of {} combinations", kMostCells));
    }
  }
  for (std::size_t combination = 0; combination < combinations; ++combination) {
    const Value::Table keys = keys_at(combination);
    if (std::ranges::none_of(exclusions_, [&](const Exclusion& e) { return meets(keys, e); })) {
      cells_.push_back(combination);
    }
  }
  if (cells_.empty()) {
    throw InputError("every combination of the sweep is excluded");
  }
}

/// Reads each file once for all cells. Errors are left to the check of a cell that has them.
void Sweep::attach_files(const Registry& registry) {
  const auto attach = [](Settings& settings, const std::string& key) {
    try {
      if (settings.has(key) && settings.at(key).is<std::string>() && !settings.entry(key).file) {
        Settings::Entry entry = settings.entry(key);
        entry.file = std::make_shared<const std::string>(
            read_file(path_from(entry.folder, entry.value.text())));
        settings.set(key, std::move(entry));
      }
    } catch (const InputError&) {  // NOLINT(bugprone-empty-catch)
    }
  };
  for (const DomainSpec& domain : registry.domains) {
    for (const Key& key : registry.keys(domain.name)) {
      if (key.kind != Kind::kFile) {
        continue;
      }
      attach(base_, key.name);
      for (Axis& axis : axes_) {
        for (Level& level : axis.levels) {
          attach(level.changes, key.name);
        }
      }
    }
  }
}

std::vector<const Level*> Sweep::levels_at(std::size_t combination) const {
  std::vector<const Level*> levels(axes_.size());
  for (std::size_t axis = axes_.size(); axis-- > 0;) {
    levels[axis] = &axes_[axis].levels[combination % axes_[axis].levels.size()];
    combination /= axes_[axis].levels.size();
  }
  return levels;
}

Value::Table Sweep::keys_at(std::size_t combination) const {
  Value::Table keys;
  for (const Level* level : levels_at(combination)) {
    keys.emplace_back(axes_[keys.size()].key, level->label);
  }
  return keys;
}

std::vector<std::string> Sweep::axes() const {
  std::vector<std::string> keys;
  std::ranges::transform(axes_, std::back_inserter(keys), &Axis::key);
  return keys;
}

Value::Table Sweep::keys(std::size_t cell) const { return keys_at(cells_[cell]); }

Settings Sweep::settings(std::size_t cell) const {
  // Gathered first, so that in the order of their names a list comes before its parts.
  Settings changes;
  for (const Level* level : levels_at(cells_[cell])) {
    for (const auto& [key, entry] : level->changes.entries()) {
      changes.set(key, entry);
    }
  }
  Settings settings = base_;
  apply(settings, changes);
  return settings;
}

Snapshot Sweep::snapshot() const {
  Snapshot snapshot = code_;
  Settings base = base_;
  base.suggest("version", kScenarioFormat);
  snapshot.add(base);
  snapshot.add_lines("\n[sweep]\n");
  for (const Axis& axis : axes_) {
    Value::List values;
    for (const Level& level : axis.levels) {
      Value::Table kept{{"label", level.label}};
      for (const auto& [key, entry] : level.changes.entries()) {
        kept.emplace_back(key, snapshot.keep(key, entry));
      }
      // A path that has changed keeps its label, so that the columns stay the same.
      const bool plain = !level.named && kept.size() == 2 && kept[1].second == level.label;
      values.push_back(plain ? level.label : kept);
    }
    snapshot.add_lines(fmt::format("{} = {}\n", to_toml_key(axis.key), to_toml(values)));
  }
  if (!exclusions_.empty()) {
    snapshot.add_lines(fmt::format("exclude = {}\n", to_toml(Value::list_of(exclusions_))));
  }
  return snapshot;
}

}  // namespace muster
