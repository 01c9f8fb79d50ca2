#pragma once

#include "model/domain.h"

namespace muster::rover {

DomainSpec domain();

}  // namespace muster::rover
