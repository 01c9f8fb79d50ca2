#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>

namespace muster {

struct TrialRow {
  std::string status;
  double metric = 0;
  std::string digest;
};

/// The whole rows that trials.csv has for these trials of a run's folder or a cell's; none if there
/// is no such file. Throws InputError if it lacks a run's columns.
std::map<std::uint64_t, TrialRow> read_trial_rows(const std::string& folder,
                                                  const std::set<std::uint64_t>& trials);

}  // namespace muster
