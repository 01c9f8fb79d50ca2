#pragma once

#include <cstdint>
#include <string>

#include "base/error.h"

namespace muster {

/// A policy's error in one of its lanes. The world turns the lane into the trial's number.
class LaneError : public PolicyError {
 public:
  LaneError(std::uint32_t lane, const std::string& what) : PolicyError(what), lane_(lane) {}

  std::uint32_t lane() const { return lane_; }

 private:
  std::uint32_t lane_;
};

}  // namespace muster
