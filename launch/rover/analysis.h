#pragma once

#include <cstddef>
#include <functional>

#include "base/value.h"
#include "model/scenario/scenario.h"

namespace muster::rover {

/// As many samples as take a few seconds, but at least 100.
std::size_t usual_samples(const Scenario& scenario);

/// Estimates the factoredness (equation 1) and the rover-sensitivity (equation 2) of the scenario's
/// reward under its radio, over uniformly random states. docs/rover.md lists the result's members.
/// `progress` gets the number of samples done, from any thread; it is optional.
Value analyze(const Scenario& scenario, std::size_t samples, std::size_t threads = 0,
              const std::function<void(std::size_t)>& progress = {});

}  // namespace muster::rover
