#pragma once

#include "model/domain.h"

namespace muster::fire {

DomainSpec fire_domain();
RadioSpec same_fire_radio();

}  // namespace muster::fire
