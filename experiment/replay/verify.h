#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/described.h"
#include "model/scenario/registry.h"

namespace muster {

struct FailedRecording {
  std::string file;
  std::string problem;
  bool earlier_rules = false;  ///< Whether other rules than today's made it.
};
BOOST_DESCRIBE_STRUCT(FailedRecording, (), (file, problem, earlier_rules))

struct ShortRecording {
  std::string file;
  std::uint64_t ticks = 0;
};
BOOST_DESCRIBE_STRUCT(ShortRecording, (), (file, ticks))

/// The counts after `verified` are of the recordings that verify.
struct Verification {
  bool ok = false;
  std::size_t recordings = 0;
  std::size_t verified = 0;
  std::uint64_t ticks = 0;
  std::uint64_t deliveries = 0;
  std::size_t degraded = 0;
  std::size_t rows = 0;
  bool radio_and_faults_only = false;  ///< Whether a world is a user's code, which is not run.
  std::vector<ShortRecording> cut_short;
  std::vector<FailedRecording> failures;
};
BOOST_DESCRIBE_STRUCT(Verification, (),
                      (ok, recordings, verified, ticks, deliveries, degraded, rows,
                       radio_and_faults_only, cut_short, failures))

/// Recomputes the recordings of a results folder (all, if `trials` is empty) or the one that `path`
/// names, and compares each with its row of trials.csv if it has one. Throws InputError only if
/// there is nothing to verify.
Verification verify_recordings(const Registry& registry, const std::string& path,
                               const std::vector<std::uint64_t>& trials = {},
                               std::size_t threads = 0);

std::string verification_text(const Verification& summary);

}  // namespace muster
