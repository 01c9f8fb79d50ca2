#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "model/scenario/key.h"
#include "model/scenario/settings.h"

namespace muster {

/// A key that is tuned, or a number inside one, such as `faults.0.back`.
struct Knob {
  std::string name;
  Value start;
  double low = 0;
  double high = 0;

  bool whole() const { return start.is<std::int64_t>(); }
  Value value_of(double number) const;
  /// A step is a share of the value. At 0 it is a share of 1.
  double moved(double from, double share) const;
};

/// Throws InputError if `name` is no number of the resolved scenario.
Knob find_knob(const std::vector<Key>& keys, const Settings& resolved, const std::string& name);

}  // namespace muster
