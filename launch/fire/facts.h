#pragma once

#include "experiment/reproduce/reproduce.h"

namespace muster::fire {

/// For the thesis's worked examples, by the name that `reproduce.facts` gives.
FactFinders fact_finders();

}  // namespace muster::fire
