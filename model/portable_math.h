#pragma once

/// glibc picks its `exp` and `log` by processor, and their last bits differ. These use only
/// operations that IEEE 754 rounds exactly, so results agree everywhere. `std::sqrt` is safe as is.
namespace muster::portable {

double exp(double x);
/// For x > 0.
double log(double x);

}  // namespace muster::portable
