#pragma once

#include <functional>

#include "model/scenario/scenario.h"
#include "results/recordings/recording.h"

namespace muster {

/// Hands on the ticks of a recording of format 1 without running any world. They get the arrivals,
/// oversized messages and cuts that the format left implicit, by the radio of release 0.1.0. They
/// stay without positions, percepts, links and an end.
void read_format_1(const Scenario& scenario, Recording& recording,
                   const std::function<void(const TickRecord&)>& take);

}  // namespace muster
