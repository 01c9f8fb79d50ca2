#include "world/radio/reach_index.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace muster {
namespace {

constexpr std::size_t kLargestScannedTeam = 96;
/// Sorting one agent into place costs about as much as testing this many.
constexpr std::size_t kScansPerSort = 24;
constexpr std::int64_t kGridRow = std::int64_t{1} << 32;

}  // namespace

bool ReachIndex::uses_grid() const {
  return reach_ == Reach::kRange && points_.size() > kLargestScannedTeam;
}

void ReachIndex::place(const Space& space) {
  for (std::size_t agent = 0; agent < points_.size(); ++agent) {
    if (reach_ == Reach::kRange) {
      points_[agent] = space.position(agent);
    } else if (reach_ == Reach::kGroup) {
      buckets_[agent] = space.group(agent);
    }
  }
  if (uses_grid()) {
    place_on_grid();
  } else if (reach_ != Reach::kGroup) {
    return;
  }
  by_bucket_.clear();
  for (std::uint32_t agent = 0; agent < buckets_.size(); ++agent) {
    by_bucket_.emplace_back(buckets_[agent], agent);
  }
  std::ranges::sort(by_bucket_);
}

void ReachIndex::place_on_grid() {
  double extent = 1;
  for (const Point& point : points_) {
    extent = std::max({extent, std::abs(point.x), std::abs(point.y)});
  }
  // Wider than the range by more than rounding, and wide enough for the squares to be numbered.
  const double side = std::max(range_ * 1.001, extent * 1e-8);
  const auto square = [&](double place) { return static_cast<Bucket>(std::floor(place / side)); };
  for (std::size_t agent = 0; agent < points_.size(); ++agent) {
    buckets_[agent] = square(points_[agent].y) * kGridRow + square(points_[agent].x);
  }
}

bool ReachIndex::reaches(std::uint32_t agent, std::uint32_t other) const {
  const double dx = points_[agent].x - points_[other].x;
  const double dy = points_[agent].y - points_[other].y;
  // Except with kRange, all the points are at the origin.
  return (other != agent) & (dx * dx + dy * dy <= range_ * range_);
}

bool ReachIndex::joins(std::uint32_t agent, std::uint32_t other) const {
  if (reach_ == Reach::kGroup &&
      (buckets_[agent] == Space::kNoGroup || buckets_[agent] != buckets_[other])) {
    return false;
  }
  return reach_ != Reach::kNobody && reaches(agent, other);
}

std::size_t ReachIndex::scan_buckets(Bucket first, Bucket last, std::uint32_t agent,
                                     std::size_t count) {
  for (auto next = std::ranges::lower_bound(by_bucket_, std::pair(first, 0U));
       next != by_bucket_.end() && next->first <= last; ++next) {
    found_[count] = next->second;
    count += reaches(agent, next->second) ? 1 : 0;
  }
  return count;
}

std::size_t ReachIndex::scan_team(std::uint32_t agent) {
  std::size_t count = 0;
  for (std::uint32_t other = 0; other < points_.size(); ++other) {
    found_[count] = other;
    count += reaches(agent, other) ? 1 : 0;
  }
  return count;
}

std::span<const std::uint32_t> ReachIndex::around(std::uint32_t agent) {
  const Bucket own = buckets_[agent];
  std::size_t count = 0;
  if (uses_grid()) {
    for (const Bucket middle : {own - kGridRow, own, own + kGridRow}) {
      count = scan_buckets(middle - 1, middle + 1, agent, count);
    }
    if (count * kScansPerSort > points_.size()) {
      count = scan_team(agent);
    } else {
      std::sort(found_.data(), found_.data() + count);
    }
  } else if (reach_ == Reach::kGroup) {
    count = own == Space::kNoGroup ? 0 : scan_buckets(own, own, agent, 0);
  } else if (reach_ == Reach::kEveryone) {
    count = points_.size() - 1;
    std::iota(found_.data(), found_.data() + agent, 0U);
    std::iota(found_.data() + agent, found_.data() + count, agent + 1);
  } else if (reach_ == Reach::kRange) {
    count = scan_team(agent);
  }
  return {found_.data(), count};
}

}  // namespace muster
