#pragma once

#include "model/policy.h"

namespace muster::rover {

PolicySpec ccea_policy();
PolicySpec evolve_policy();
PolicySpec gradient_policy();
PolicySpec reactive_policy();

}  // namespace muster::rover
