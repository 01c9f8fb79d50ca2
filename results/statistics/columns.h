#pragma once

#include <functional>
#include <optional>
#include <set>
#include <string>
#include <string_view>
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

/// The steps, and what became of messages. `with_bytes` is false for trials that 0.1.0 ran, which
/// counted neither bytes nor the coordinator's absences.
std::vector<Column> count_columns(bool with_bytes);
/// Whether it is one of those, other than the steps.
bool is_communication_column(const std::string& name);

constexpr std::string_view kLogPrefix = "log.";

/// The column `log.NAME`.
Column log_column(const std::string& name);

/// The names that the trials of one result have logged.
class LogNames {
 public:
  static constexpr std::size_t kMost = 256;

  /// Returns whether the trial has a new one. Throws PolicyError if that makes too many.
  bool add(const TrialResult& result);
  void add(const LogNames& more) { names_.insert(more.names_.begin(), more.names_.end()); }
  /// In the order of their names.
  std::vector<Column> columns() const;

 private:
  std::set<std::string> names_;
};

}  // namespace muster
