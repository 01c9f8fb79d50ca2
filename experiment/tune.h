#pragma once

#include <optional>
#include <string>
#include <vector>

#include "experiment/cells.h"
#include "results/storage/summary.h"

namespace muster {

/// The defaults are the fire-fighting thesis's: steps from 10% down to 0.3125%.
struct TuneOptions {
  std::vector<std::string> keys;
  double step = 0.1;       ///< The first step, as a share of a key's value.
  std::size_t rounds = 5;  ///< Over all keys, at the first step. Each halving doubles them.
  std::size_t halvings = 5;
  std::size_t check_trials = 0;  ///< On fresh seeds; 0 for as many as the scenario has.
  /// The column to improve, in place of the domain's metric, and which way.
  std::optional<std::string> column;
  bool maximize = false;
};

/// The means on the trials that it tuned on.
struct Descent {
  std::int64_t seed = 0;
  std::uint64_t trials = 0;
  double start = 0;
  double tuned = 0;
};
BOOST_DESCRIBE_STRUCT(Descent, (), (seed, trials, start, tuned))

/// The same on trials that tuning never saw. A gain between lower bounds has no interval and no p.
struct FreshCheck {
  std::int64_t seed = 0;
  std::uint64_t trials = 0;
  Estimate start;
  Estimate tuned;
  Estimate gain;
  double p = kUnknown;
  bool lower_bound = false;
  Named<PairedDifference> columns;  ///< What both logged: tuned minus start.
};
BOOST_DESCRIBE_STRUCT(FreshCheck, (), (seed, trials, start, tuned, gain, p, lower_bound, columns))

struct TuningSummary : Heading {
  std::string setting;
  Value::Table start;
  Value::Table tuned;
  std::size_t evaluations = 0;
  Descent tuning;
  FreshCheck fresh;
  std::uint64_t degraded = 0;
  std::uint64_t unfinished = 0;  ///< Among the fresh trials.
  double seconds = 0;
};
BOOST_DESCRIBE_STRUCT(TuningSummary, (Heading),
                      (setting, start, tuned, evaluations, tuning, fresh, degraded, unfinished,
                       seconds))

/// Improves the scenario's metric by changing one key at a time, on the same trials throughout, and
/// then measures the gain on other trials. Returns the summary. Throws InputError.
TuningSummary tune(const Registry& registry, const Workers& workers, const Settings& written,
                   const TuneOptions& options);

std::string tuning_text(const TuningSummary& summary);

}  // namespace muster
