#pragma once

#include <string>
#include <vector>

#include "experiment/reproduce/quantity.h"

namespace muster {

/// A part of a claim: that `smaller` is below `larger`.
struct Comparison {
  Quantity smaller;
  Quantity larger;
  bool or_equal = false;
  std::string where;  ///< The cells that it is about, if the claim covers several.
};

struct Judgement {
  std::string verdict;   ///< "holds", "does not hold" or "undecided".
  std::string evidence;  ///< The counts, and the comparison that speaks most against the claim.
};

/// A claim holds if the 95% interval of every comparison's difference lies on the claimed side. It
/// does not hold if one lies on the other side, at a confidence that is raised for their number.
/// A comparison that rests on a lower bound lies on neither side.
Judgement judge(const std::vector<Comparison>& comparisons);

}  // namespace muster
