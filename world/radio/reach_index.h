#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "model/radio.h"
#include "world/radio/link.h"

namespace muster {

/// Finds who is within reach of whom, in time that follows the number found.
class ReachIndex {
 public:
  ReachIndex(Reach reach, double range, std::size_t agents);

  /// Takes the agents' places from the space, until the next call.
  void place(const Space& space);
  /// The others within the agent's reach, ascending. Valid until the next call.
  Slots around(std::uint32_t agent);
  /// The same, with nobody but `other`.
  Slots around(std::uint32_t agent, std::uint32_t other);

 private:
  /// A group, or a square of the grid that is at least the range wide.
  using Bucket = std::int64_t;
  using Member = std::pair<Bucket, std::uint32_t>;
  using Members = std::span<const Member>;

  bool uses_grid() const;
  void place_on_grid();
  Members members(Bucket first, Bucket last) const;
  std::size_t scan_members(Members candidates, std::uint32_t agent, std::size_t count);
  std::size_t scan_team(std::uint32_t agent);
  std::size_t scan_grid(std::uint32_t agent);
  void sort_found(std::span<std::uint32_t> found);
  bool reaches(std::uint32_t agent, std::uint32_t other) const;

  Reach reach_;
  double range_;
  std::size_t agents_;
  std::vector<double> x_;
  std::vector<double> y_;
  std::vector<Bucket> buckets_;
  std::vector<Member> by_bucket_;
  std::vector<std::uint32_t> found_;
  std::vector<std::uint64_t> marks_;  ///< A bit for each agent, all 0 between calls.
};

}  // namespace muster
