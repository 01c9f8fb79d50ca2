#pragma once

#include <string>
#include <vector>

#include "experiment/reproduce/evidence.h"
#include "model/scenario/settings.h"

namespace muster {

/// A scenario's `[reproduce]` table: published values, and claims with their rules.
class Claims {
 public:
  /// `table` is without the prefix. Throws InputError.
  explicit Claims(const Settings& table);

  /// What computes the cells in place of trials; usually empty.
  std::string facts() const { return text("facts"); }
  std::string hash() const;

  /// The summary's `reproduction`. `facts` is empty or has a table for each cell. Throws InputError
  /// if a claim does not fit the sweep.
  Findings judge(const Evidence& evidence, const Value::List& facts = {}) const;

 private:
  std::string text(std::string_view key) const;

  Settings table_;
};

}  // namespace muster
