#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "model/radio.h"

namespace muster {

/// Finds who is within reach of whom, in time that follows the number found.
class ReachIndex {
 public:
  ReachIndex(Reach reach, double range, std::size_t agents)
      : reach_(reach), range_(range), points_(agents), buckets_(agents), found_(agents) {}

  /// Takes the agents' places from the space, until the next call.
  void place(const Space& space);
  /// The others within the agent's reach, ascending. Valid until the next call.
  std::span<const std::uint32_t> around(std::uint32_t agent);
  /// Whether `other` is among them.
  bool joins(std::uint32_t agent, std::uint32_t other) const;

 private:
  /// A group, or a square of the grid that is at least the range wide.
  using Bucket = std::int64_t;

  bool uses_grid() const;
  void place_on_grid();
  std::size_t scan_buckets(Bucket first, Bucket last, std::uint32_t agent, std::size_t count);
  std::size_t scan_team(std::uint32_t agent);
  bool reaches(std::uint32_t agent, std::uint32_t other) const;

  Reach reach_;
  double range_;
  std::vector<Point> points_;
  std::vector<Bucket> buckets_;
  std::vector<std::pair<Bucket, std::uint32_t>> by_bucket_;
  std::vector<std::uint32_t> found_;
};

}  // namespace muster
