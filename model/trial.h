#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/rows.h"
#include "model/percepts.h"
#include "model/radio.h"

namespace muster {

/// What a team logged under one name.
struct LogMean {
  std::string name;
  double mean = 0;

  bool operator==(const LogMean&) const = default;
};

struct TrialResult {
  std::uint64_t trial = 0;
  bool finished = true;   ///< False if the step limit ended it.
  bool degraded = false;  ///< Whether an answer was missed that no planned fault explains.
  std::uint64_t digest = 0;
  std::uint32_t steps = 0;
  std::vector<double> values;  ///< One for each of the domain's columns.
  std::vector<float> curve;
  std::uint64_t messages_sent = 0;  ///< Broadcasts and addressed messages.
  /// By `Fate`, one count for each message and receiver. What is in the air at the end has none.
  std::array<std::uint64_t, kFateNames.size()> fates{};
  std::uint64_t bytes_sent = 0;          ///< Once for each message.
  std::uint64_t bytes_delivered = 0;     ///< Once for each receiver.
  std::vector<LogMean> logs;             ///< By name.
  std::uint32_t coordinator_absent = 0;  ///< Ticks in which a coordinator gave no reply.

  bool operator==(const TrialResult&) const = default;
};

/// Why a slot gave no reply.
enum class Absence : std::uint8_t { kNone, kPlanned, kMissed, kCrashed };

/// Consecutive receivers with one fate.
struct FateRun {
  std::uint32_t first = 0;
  std::uint32_t count = 0;
  Fate fate = Fate::kDelivered;

  bool operator==(const FateRun&) const = default;
};

/// Ascending, and each as long as it can be.
using FateRuns = std::vector<FateRun>;

/// Adds a receiver above all that the runs hold.
inline void append(FateRuns& runs, std::uint32_t receiver, Fate fate) {
  if (runs.empty() || runs.back().first + runs.back().count != receiver ||
      runs.back().fate != fate) {
    runs.push_back({receiver, 0, fate});
  }
  ++runs.back().count;
}

/// A message, and the radio's verdicts when it was sent.
struct SentMessage {
  std::uint32_t round = 0;
  std::uint32_t sender = 0;
  std::uint32_t to = kEveryone;
  std::string bytes;
  /// Over `radio.max_bytes`, so that all its receivers count as `kSize`.
  bool oversized = false;
  /// Receivers without one count as `kRange`. Those with `kDelivered` count on arrival.
  FateRuns verdicts;

  bool operator==(const SentMessage&) const = default;
};

/// A message at the end of its way.
struct ArrivedMessage {
  std::uint32_t sent_at = 0;
  std::uint32_t round = 0;  ///< In which it was sent.
  std::uint32_t sender = 0;
  std::uint32_t to = kEveryone;
  std::uint32_t size = 0;
  FateRuns fates;  ///< `kDelivered`, `kDead` or `kCongestion`.

  bool operator==(const ArrivedMessage&) const = default;
};

/// A policy's text for the replay, in UTF-8. One with a place is a mark.
struct RecordedNote {
  std::uint32_t slot = 0;
  std::string text;
  std::optional<Point> place;

  bool operator==(const RecordedNote&) const = default;
};

struct RecordedLog {
  std::uint32_t slot = 0;
  std::string name;
  double value = 0;

  bool operator==(const RecordedLog&) const = default;
};

/// The world after a trial's last step.
struct TrialEnd {
  std::vector<float> state;
  std::vector<float> positions;
  TrialResult result;

  bool operator==(const TrialEnd&) const = default;
};

/// One tick of one trial: its inputs, and what came of them.
struct TickRecord {
  std::uint64_t trial = 0;
  std::uint32_t tick = 0;
  std::vector<float> state;       ///< `World::describe` before the step.
  std::vector<Absence> absences;  ///< For each slot.
  std::vector<float> orders;      ///< Empty if no coordinator spoke.
  std::vector<float> actions;
  /// By round, then sender: its broadcast, and then by addressee.
  std::vector<SentMessage> messages;
  std::uint64_t digest = 0;  ///< The trial's digest after the step.
  bool last = false;

  // Recordings of format 1 lack the rest.
  std::vector<float> positions;          ///< x and y before the step, of each slot on the radio.
  Rows<float> observations;              ///< A row for each agent.
  std::vector<float> rewards;            ///< For each agent, for the previous tick.
  std::vector<ArrivedMessage> arrivals;  ///< In the order in which they were sent.
  /// For each slot on the radio, the verdicts that a broadcast of this tick would get.
  Rows<FateRun> links;
  bool cut = false;  ///< Whether a planned cut is in force.
  std::vector<RecordedNote> notes;
  std::vector<RecordedLog> logs;
  std::optional<TrialEnd> end;  ///< In the last tick.

  bool operator==(const TickRecord&) const = default;
};

}  // namespace muster
