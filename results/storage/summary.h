#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/described.h"
#include "results/statistics/statistics.h"

// What summary.json holds. docs/results.md and docs/experiments.md explain each member.
namespace muster {

/// The version of summary.json, the CSV files and the journal.
constexpr int kResultsFormat = 1;

/// What all the cells of a result share.
struct Heading {
  int format_version = kResultsFormat;
  std::string muster;  ///< The release that began it.
  std::string kind;
  std::string name;
  std::string domain;
  std::string metric;
  bool higher_is_better = false;
  std::string curve_label;
  Named<std::string> files;     ///< The hash of each, by its name.
  Named<std::string> packages;  ///< The version of each that a Python policy imports.
};
BOOST_DESCRIBE_STRUCT(Heading, (),
                      (format_version, muster, kind, name, domain, metric, higher_is_better,
                       curve_label, files, packages))

/// What ran in one cell.
struct Conditions {
  std::string policy;
  std::uint64_t agents = 0;
  std::int64_t seed = 0;
  std::string setting;
  std::string radio;
  Named<std::string> problem;  ///< Cells that differ in any of these solve different problems.
  bool bound = false;          ///< Whether the policy sees everything, and so is no rival.
  std::vector<std::string> planned_faults;  ///< In words.
  std::optional<std::string> fallback;      ///< What agents run when they get no orders.
};
BOOST_DESCRIBE_STRUCT(Conditions, (),
                      (policy, agents, seed, setting, radio, problem, bound, planned_faults,
                       fallback))

struct Totals {
  std::uint64_t trials = 0;
  std::string digest;
  std::uint64_t agent_steps = 0;
  std::uint64_t degraded = 0;
  std::uint64_t unfinished = 0;
};
BOOST_DESCRIBE_STRUCT(Totals, (), (trials, digest, agent_steps, degraded, unfinished))

/// What running trials took. It is no part of their results.
struct Effort {
  double seconds = 0;
  std::uint64_t retries = 0;

  void operator+=(const Effort& more) {
    seconds += more.seconds;
    retries += more.retries;
  }
};
BOOST_DESCRIBE_STRUCT(Effort, (), (seconds, retries))

struct ColumnMean : Estimate {
  std::optional<std::uint64_t> trials;  ///< Those with a value. Release 0.1.0 did not state it.
};
BOOST_DESCRIBE_STRUCT(ColumnMean, (Estimate), (trials))

struct MessageCounts {
  std::uint64_t sent = 0;
  std::uint64_t delivered = 0;
  Named<std::uint64_t> dropped;
  std::optional<std::uint64_t> bytes_sent;  ///< Release 0.1.0 counted no bytes.
  std::optional<std::uint64_t> bytes_delivered;
};
BOOST_DESCRIBE_STRUCT(MessageCounts, (), (sent, delivered, dropped, bytes_sent, bytes_delivered))

/// The estimate is that of the metric.
struct CellSummary : Conditions, Totals, Estimate {
  Value::Table keys;  ///< Its value of each swept key.
  double sd = kUnknown;
  double skewness = kUnknown;
  /// The share of ticks in which the coordinator was absent, if there is one.
  std::optional<double> without_coordinator;
  Named<ColumnMean> columns;
  MessageCounts messages;
  Value facts;  ///< What a reproduction computed in place of trials; usually empty.
};
BOOST_DESCRIBE_STRUCT(CellSummary, (Conditions, Totals, Estimate),
                      (keys, sd, skewness, without_coordinator, columns, messages, facts))

/// One cell's values of a column minus another's, over the trials in which both have one.
struct PairedDifference : Estimate {
  std::optional<std::uint64_t> trials;
  double p_paired = kUnknown;
};
BOOST_DESCRIBE_STRUCT(PairedDifference, (Estimate), (trials, p_paired))

/// The metric of `cell` minus that of `baseline`.
struct Difference : PairedDifference {
  std::size_t cell = 0;
  std::size_t baseline = 0;
  double p_unpaired = kUnknown;
  bool across_settings = false;
  bool lower_bound = false;
  std::vector<std::string> reasons;  ///< For those two marks, in words.
  Named<PairedDifference> columns;   ///< What both cells logged.
};
BOOST_DESCRIBE_STRUCT(Difference, (PairedDifference),
                      (cell, baseline, p_unpaired, across_settings, lower_bound, reasons, columns))

/// A policy's place in a benchmark. The estimate is the geometric mean of its tasks' means.
struct Standing : Estimate {
  std::string policy;
  std::optional<std::size_t> rank;  ///< From 1; none if `remark` says why not.
  Estimate ratio;                   ///< To the first in rank, paired by trial.
  std::string remark;
};
BOOST_DESCRIBE_STRUCT(Standing, (Estimate), (policy, rank, ratio, remark))

struct Benchmark {
  std::int64_t version = 0;
  std::vector<std::string> changes;  ///< Words of the command line that altered its tasks.
  std::size_t tasks = 0;
  std::vector<Standing> ranking;
};
BOOST_DESCRIBE_STRUCT(Benchmark, (), (version, changes, tasks, ranking))

/// A published value beside ours. A fact may be a list, and has no interval.
struct PublishedValue {
  std::size_t cell = 0;
  std::string measure;
  Value published;
  Value ours;
  std::optional<std::array<double, 2>> ci95;
  bool calibrated = false;
  std::string group;    ///< What it is counted with. Empty in results of 0.1.0.
  bool within = false;  ///< Whether our mean lies within the tolerance.
};
BOOST_DESCRIBE_STRUCT(PublishedValue, (),
                      (cell, measure, published, ours, ci95, calibrated, group, within))

struct ValueCount {
  std::uint64_t published = 0;
  std::uint64_t within = 0;
};
BOOST_DESCRIBE_STRUCT(ValueCount, (), (published, within))

struct JudgedClaim {
  std::string text;
  std::string rule;
  std::string when;
  std::string verdict;
  bool calibrated = false;
  std::string evidence;
};
BOOST_DESCRIBE_STRUCT(JudgedClaim, (), (text, rule, when, verdict, calibrated, evidence))

/// What came of a scenario's `[reproduce]` table.
struct Findings {
  std::string source;
  std::string note;
  std::string chart;
  std::optional<std::string> x;
  std::optional<std::string> each;
  std::string measure;
  std::vector<PublishedValue> values;
  std::vector<JudgedClaim> claims;
};
BOOST_DESCRIBE_STRUCT(Findings, (), (source, note, chart, x, each, measure, values, claims))

struct Overview : Heading, Totals, Effort {
  std::string identity;
  std::optional<std::uint64_t> curve_rows;  ///< In curve.csv. Release 0.1.0 did not state it.
};
BOOST_DESCRIBE_STRUCT(Overview, (Heading, Totals, Effort), (identity, curve_rows))

/// Of a sweep, or of a run, which has one cell.
struct Summary : Overview {
  std::vector<std::string> axes;
  std::vector<CellSummary> cells;
  std::optional<std::string> compare;
  std::vector<Difference> differences;
  Anova anova;
  std::vector<std::vector<std::size_t>> identical;  ///< Groups of cells that came out the same.
  std::optional<Benchmark> benchmark;
  std::optional<Findings> reproduction;
};
BOOST_DESCRIBE_STRUCT(Summary, (Overview),
                      (axes, cells, compare, differences, anova, identical, benchmark,
                       reproduction))

/// The members of a run's one cell stand at the top level.
Value to_value(const Summary& summary);
/// Throws InputError if the document is no summary of a run or a sweep.
Summary summary_from(const Value& document);

struct ReproductionSummary {
  int format_version = kResultsFormat;
  std::string muster;
  std::string kind = "reproduction";
  bool quick = false;
  std::vector<std::string> changes;
  std::vector<std::string> experiments;
  Named<std::uint64_t> verdicts;
  Named<ValueCount> values;  ///< By group.
  std::uint64_t degraded = 0;
  Named<Summary> results;  ///< Without their differences.
};
BOOST_DESCRIBE_STRUCT(ReproductionSummary, (),
                      (format_version, muster, kind, quick, changes, experiments, verdicts, values,
                       degraded, results))

}  // namespace muster
