#pragma once

#include <cstdint>
#include <string>

#include "model/scenario/scenario.h"

namespace muster {

constexpr std::uint32_t kRecordingFormat = 2;

/// What a recording says of its scenario. It is enough to show the ticks without the rules.
struct RecordingHeader {
  std::uint32_t format = kRecordingFormat;
  Settings settings;
  bool central = false;  ///< Whether an all-seeing coordinator gives orders.
  std::int64_t rules_version = 1;

  // Format 1 lacks the rest.
  bool radio_coordinator = false;
  std::size_t agents = 0;
  std::string setting;
  std::string agent_noun;
  std::string metric;
  std::string curve_label;
  std::size_t curve_stride = 1;
  std::size_t action_size = 0;
  bool has_positions = true;

  std::size_t radio_slots() const { return agents + (radio_coordinator ? 1 : 0); }
  std::size_t slots() const { return radio_slots() + (central ? 1 : 0); }
};

namespace wire {
class RecordingHeader;
}

RecordingHeader header_of(const Scenario& scenario);

wire::RecordingHeader to_wire(const RecordingHeader& header);
/// Throws InputError if the scenario is no TOML.
RecordingHeader from_wire(const wire::RecordingHeader& message);

}  // namespace muster
