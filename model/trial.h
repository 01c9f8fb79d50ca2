#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "base/rows.h"
#include "model/radio.h"

namespace muster {

struct TrialResult {
  std::uint64_t trial = 0;
  bool finished = true;   ///< False if the step limit ended it.
  bool degraded = false;  ///< Whether an answer was missed that no planned fault explains.
  std::uint64_t digest = 0;
  std::uint32_t steps = 0;
  std::vector<double> values;  ///< One for each of the domain's columns.
  std::vector<float> curve;
  std::uint64_t messages_sent = 0;  ///< Broadcasts.
  /// By `Fate`, one count for each broadcast and receiver. What is in the air at the end has none.
  std::array<std::uint64_t, kFateNames.size()> fates{};

  bool operator==(const TrialResult&) const = default;
};

/// Why a slot gave no reply.
enum class Absence : std::uint8_t { kNone, kPlanned, kMissed };

/// The radio's verdict when the message was sent. It is never `kDead`: a message is lost to that
/// cause if its receiver is absent in the tick when it arrives.
struct Delivery {
  std::uint32_t sender = 0;
  std::uint32_t receiver = 0;
  Fate fate = Fate::kDelivered;

  bool operator==(const Delivery&) const = default;
};

/// One tick of one trial: its inputs, and what came of them.
struct TickRecord {
  std::uint64_t trial = 0;
  std::uint32_t tick = 0;
  std::vector<float> state;       ///< `World::describe` before the step.
  std::vector<Absence> absences;  ///< For each slot.
  std::vector<float> orders;      ///< Empty if no coordinator spoke.
  std::vector<float> actions;
  Rows<char> messages;  ///< A row for each agent.
  /// By sender, then receiver. Receivers out of range and messages over the size limit have none.
  std::vector<Delivery> deliveries;
  std::uint64_t digest = 0;  ///< The trial's digest after the step.
  bool last = false;

  bool operator==(const TickRecord&) const = default;
};

}  // namespace muster
