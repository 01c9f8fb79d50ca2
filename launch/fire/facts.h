#pragma once

#include <map>
#include <string>

#include "model/domain.h"

namespace muster::fire {

/// For the thesis's worked examples, by the name that `reproduce.facts` gives.
std::map<std::string, FactFinder> fact_finders();

}  // namespace muster::fire
