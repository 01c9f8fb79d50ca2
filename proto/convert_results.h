#pragma once

#include "model/scenario/settings.h"
#include "model/trial.h"
#include "proto/results.pb.h"

namespace muster {

wire::TrialResult to_wire(const TrialResult& result);
TrialResult from_wire(const wire::TrialResult& message);

wire::TickRecord to_wire(const TickRecord& record);
/// Throws InputError if its lists contradict each other.
TickRecord from_wire(const wire::TickRecord& message);

/// The files travel too, so the other side can make a `Scenario` without them.
wire::Settings to_wire(const Settings& settings);
Settings from_wire(const wire::Settings& message);

}  // namespace muster
