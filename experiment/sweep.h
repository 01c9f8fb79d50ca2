#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "experiment/axis.h"
#include "model/scenario/registry.h"
#include "results/storage/snapshot.h"

namespace muster {

/// A scenario with lists of values for some keys. Its cells are their combinations, with the last
/// key changing fastest. Nothing here checks that a cell is a valid scenario.
class Sweep {
 public:
  static constexpr std::size_t kMostCells = 100'000;

  /// `words` are `key=a,b` or `key=a`, and change the scenario's `[sweep]` table. `exclusions` are
  /// `key=a,other=b`. Throws InputError.
  Sweep(const Registry& registry, Settings written, const std::vector<std::string>& words = {},
        const std::vector<std::string>& exclusions = {});

  std::size_t size() const { return cells_.size(); }
  std::vector<std::string> axes() const;
  Value::Table keys(std::size_t cell) const;
  Settings settings(std::size_t cell) const;
  /// From a cell's resolved settings, so that the snapshot holds the modules of its policies.
  void remember_code(const Settings& resolved) { code_.remember_code(resolved); }
  Snapshot snapshot() const;

 private:
  /// For some swept keys, a list of labels. It takes out the cells that have one from each list.
  using Exclusion = Value::Table;

  void read_table(Settings table);
  void apply_word(const std::string& word);
  void fix_key(const std::string& key, const Value& value);
  void take_from_groups(const std::string& key);
  void exclude(const Value::Table& conditions, const std::string& origin);
  void narrow_exclusions(const std::string& key, const Value::List& labels);
  void attach_files(const Registry& registry);
  void list_cells();
  std::vector<const Level*> levels_at(std::size_t combination) const;
  Value::Table keys_at(std::size_t combination) const;

  Settings base_;
  Snapshot code_;
  std::vector<Axis> axes_;
  std::vector<Exclusion> exclusions_;
  std::vector<std::size_t> cells_;  ///< The combinations that are not excluded.
};

}  // namespace muster
