#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "model/trial.h"

namespace muster {

/// One number of each trial. Rows, means, differences and claims all read trials through these.
struct Column {
  std::string name;
  /// Nothing if the trial has no such number.
  std::function<std::optional<double>(const TrialResult&)> read;
};

/// The column of that name among a cell's, which are in the order of `TrialResult::values`.
Column domain_column(const std::string& name, const std::vector<std::string>& of_the_cell);

/// The steps, and what became of messages. `with_bytes` is false for trials that 0.1.0 ran.
std::vector<Column> count_columns(bool with_bytes);

/// Whether the column counts messages or bytes.
bool is_radio_column(const std::string& name);

}  // namespace muster
