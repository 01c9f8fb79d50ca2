#include "results/recordings/header.h"

#include <google/protobuf/descriptor.pb.h>

#include <algorithm>

#include "base/version.h"
#include "proto/convert_results.h"
#include "proto/recording.pb.h"

namespace muster {

RecordingHeader header_of(const Scenario& scenario) {
  return {.settings = scenario.settings,
          .central = scenario.central.has_value(),
          .rules_version = scenario.domain.rules_version,
          .radio_coordinator = scenario.coordinator.has_value(),
          .agents = scenario.agents,
          .setting = scenario.rules.setting,
          .agent_noun = scenario.domain.agent_noun,
          .metric = scenario.domain.columns[0],
          .curve_label = scenario.domain.curve_label,
          .curve_stride = scenario.rules.curve_stride,
          .action_size = scenario.rules.action_size,
          .has_positions = scenario.rules.has_positions};
}

wire::RecordingHeader to_wire(const RecordingHeader& header) {
  google::protobuf::FileDescriptorSet schema;
  wire::TickRecord::descriptor()->file()->CopyTo(schema.add_file());
  wire::Recording::descriptor()->file()->CopyTo(schema.add_file());
  wire::RecordingHeader message;
  message.set_format(header.format);
  message.set_muster_version(std::string(muster_version()));
  message.set_schema(schema.SerializeAsString());
  *message.mutable_scenario() = to_wire(header.settings);
  message.set_coordinator(header.central);
  message.set_rules_version(header.rules_version);
  message.set_radio_coordinator(header.radio_coordinator);
  message.set_agents(header.agents);
  message.set_setting(header.setting);
  message.set_agent_noun(header.agent_noun);
  message.set_metric(header.metric);
  message.set_curve_label(header.curve_label);
  message.set_curve_stride(header.curve_stride);
  message.set_action_size(header.action_size);
  message.set_has_positions(header.has_positions);
  return message;
}

RecordingHeader from_wire(const wire::RecordingHeader& message) {
  return {.format = message.format(),
          .settings = from_wire(message.scenario()),
          .central = message.coordinator(),
          .rules_version = std::max<std::int64_t>(message.rules_version(), 1),
          .radio_coordinator = message.radio_coordinator(),
          .agents = message.agents(),
          .setting = message.setting(),
          .agent_noun = message.agent_noun(),
          .metric = message.metric(),
          .curve_label = message.curve_label(),
          .curve_stride = message.curve_stride(),
          .action_size = message.action_size(),
          .has_positions = message.has_positions()};
}

}  // namespace muster
