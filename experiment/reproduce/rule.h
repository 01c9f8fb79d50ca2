#pragma once

#include <string_view>
#include <vector>

#include "experiment/reproduce/evidence.h"
#include "experiment/reproduce/verdict.h"

namespace muster {

/// The comparisons of a rule such as `score[policy=a] > 1.1 * score[policy=b] and ...`, whose
/// grammar docs/reproducing.md gives. `scope` holds for each term that does not name the same keys
/// itself. Throws InputError.
std::vector<Comparison> apply_rule(std::string_view rule, const Evidence& evidence,
                                   const Value::Table& scope);

}  // namespace muster
