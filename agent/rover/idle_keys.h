#pragma once

#include <string>

#include "model/scenario/settings.h"

// What the learners say of keys that cannot act.
namespace muster::rover {

/// A `Key::needs` for the keys of learning itself.
std::string needs_learning(const Settings& settings);

/// A `PolicySpec::warning` for a learner that meets the radio only through its reward.
std::string warn_of_idle_radio(const Settings& settings);

/// A `PolicySpec::warning` for `gradient`, which does not `talk`.
std::string warn_of_idle_rounds(const Settings& settings);

}  // namespace muster::rover
