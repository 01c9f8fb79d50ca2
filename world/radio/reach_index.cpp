#include "world/radio/reach_index.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numeric>
#include <utility>

#include "model/bulk_random.h"
#include "world/radio/range_scan.h"

namespace muster {
namespace {

constexpr std::size_t kLargestScannedTeam = 256;
/// A candidate from the grid costs about as much as testing this many agents in a row.
constexpr std::size_t kScansPerCandidate = 8;
/// Sorting one agent into place costs about as much as reading this many words of marks.
constexpr std::size_t kWordsPerSort = 16;
constexpr std::int64_t kGridRow = std::int64_t{1} << 32;

}  // namespace

ReachIndex::ReachIndex(Reach reach, double range, std::size_t agents)
    : reach_(reach),
      range_(range),
      agents_(agents),
      x_(agents + kBlock),
      y_(agents + kBlock),
      buckets_(agents),
      found_(agents + kBlock),
      marks_(agents / 64 + 1) {}

bool ReachIndex::uses_grid() const {
  return reach_ == Reach::kRange && agents_ > kLargestScannedTeam;
}

void ReachIndex::place(const Space& space) {
  for (std::size_t agent = 0; agent < agents_; ++agent) {
    if (reach_ == Reach::kRange) {
      const Point place = space.position(agent);
      x_[agent] = place.x;
      y_[agent] = place.y;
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
  for (std::size_t agent = 0; agent < agents_; ++agent) {
    extent = std::max({extent, std::abs(x_[agent]), std::abs(y_[agent])});
  }
  // Wider than the range by more than rounding, and wide enough for the squares to be numbered.
  const double side = std::max(range_ * 1.001, extent * 1e-8);
  const auto square = [&](double place) { return static_cast<Bucket>(std::floor(place / side)); };
  for (std::size_t agent = 0; agent < agents_; ++agent) {
    buckets_[agent] = square(y_[agent]) * kGridRow + square(x_[agent]);
  }
}

bool ReachIndex::reaches(std::uint32_t agent, std::uint32_t other) const {
  const double dx = x_[agent] - x_[other];
  const double dy = y_[agent] - y_[other];
  // Except with kRange, all the points are at the origin.
  return (other != agent) & (dx * dx + dy * dy <= range_ * range_);
}

Slots ReachIndex::around(std::uint32_t agent, std::uint32_t other) {
  const bool apart = reach_ == Reach::kGroup &&
                     (buckets_[agent] == Space::kNoGroup || buckets_[agent] != buckets_[other]);
  found_.front() = other;
  return {found_.data(), !apart && reach_ != Reach::kNobody && reaches(agent, other) ? 1U : 0U};
}

ReachIndex::Members ReachIndex::members(Bucket first, Bucket last) const {
  const auto begin = std::ranges::lower_bound(by_bucket_, first, {}, &Member::first);
  return {begin, std::ranges::upper_bound(begin, by_bucket_.end(), last, {}, &Member::first)};
}

std::size_t ReachIndex::scan_members(Members candidates, std::uint32_t agent, std::size_t count) {
  for (const auto& [bucket, other] : candidates) {
    found_[count] = other;
    count += reaches(agent, other) ? 1 : 0;
  }
  return count;
}

std::size_t ReachIndex::scan_team(std::uint32_t agent) {
  return find_in_range({x_.data(), agents_}, y_.data(), agent, range_, found_.data());
}

std::size_t ReachIndex::scan_grid(std::uint32_t agent) {
  const auto row = [&](Bucket middle) { return members(middle - 1, middle + 1); };
  const Bucket own = buckets_[agent];
  const std::array rows{row(own - kGridRow), row(own), row(own + kGridRow)};
  if ((rows[0].size() + rows[1].size() + rows[2].size()) * kScansPerCandidate > agents_) {
    return scan_team(agent);
  }
  std::size_t count = 0;
  for (const Members candidates : rows) {
    count = scan_members(candidates, agent, count);
  }
  sort_found({found_.data(), count});
  return count;
}

void ReachIndex::sort_found(std::span<std::uint32_t> found) {
  if (found.size() * kWordsPerSort < marks_.size()) {
    std::ranges::sort(found);
    return;
  }
  for (const std::uint32_t other : found) {
    marks_[other / 64] |= std::uint64_t{1} << other % 64;
  }
  auto next = found.begin();
  for (std::uint32_t word = 0; next != found.end(); ++word) {
    for (std::uint64_t bits = std::exchange(marks_[word], 0); bits != 0; bits &= bits - 1) {
      *next++ = word * 64 + std::countr_zero(bits);
    }
  }
}

Slots ReachIndex::around(std::uint32_t agent) {
  const Bucket own = buckets_[agent];
  std::size_t count = 0;
  if (uses_grid()) {
    count = scan_grid(agent);
  } else if (reach_ == Reach::kGroup) {
    count = own == Space::kNoGroup ? 0 : scan_members(members(own, own), agent, 0);
  } else if (reach_ == Reach::kEveryone) {
    count = agents_ - 1;
    std::iota(found_.data(), found_.data() + agent, 0U);
    std::iota(found_.data() + agent, found_.data() + count, agent + 1);
  } else if (reach_ == Reach::kRange) {
    count = scan_team(agent);
  }
  return {found_.data(), count};
}

}  // namespace muster
